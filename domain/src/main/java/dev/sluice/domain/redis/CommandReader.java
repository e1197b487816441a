package dev.sluice.domain.redis;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.CommandSpec.Options;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a command's keys and options where the server will. Whatever could be read two ways is refused. */
final class CommandReader {
    private static final Pattern ENTRY_ID = Pattern.compile("\\*|[0-9]+(-([0-9]+|\\*))?");

    /** A count follows each, and then data, which may look like a keyword. */
    private static final List<String> COUNTED = List.of("FIELDS", "IDS");

    private final CommandSpec spec;
    private final List<Bytes> words;
    private final List<Integer> keys = new ArrayList<>();
    private final Map<String, Integer> options = new HashMap<>();
    private @Nullable Integer destination;
    private int keysEnd;

    private CommandReader(CommandSpec spec, List<Bytes> words) {
        this.spec = spec;
        this.words = new ArrayList<>(words);
    }

    static Command read(List<Bytes> words) {
        if (words.isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal("query is empty. Give one Redis command, such as SCAN 0 MATCH user:*.");
        }
        CommandSpec spec = CommandTable.find(words)
                .orElseThrow(() -> RefusedCommands.refusal(words.getFirst().keyword()));
        return new CommandReader(spec, words).command();
    }

    private Command command() {
        List<String> name = spec.nameWords();
        checkArity(name.size());
        for (int i = 0; i < name.size(); i++) {
            words.set(i, Bytes.of(name.get(i)));
        }
        spec.keys().stream().filter(place -> !isKeyword(place)).forEach(this::findKeys);
        int dataFrom = spec.options() == null ? firstData() : readOptions(spec.options());
        spec.keys().stream().filter(CommandReader::isKeyword).forEach(this::findKeys);
        COUNTED.forEach(keyword -> checkCounted(keyword, dataFrom));
        if (spec.name().equals("XADD")
                && (dataFrom >= words.size()
                        || !ENTRY_ID.matcher(words.get(dataFrom).text()).matches())) {
            throw mistake("takes an entry ID or * before its fields, as in XADD key * field value.");
        }
        return new Command(spec, List.copyOf(words), List.copyOf(keys), destination, Map.copyOf(options), dataFrom);
    }

    private void checkArity(int nameWords) {
        int arity = spec.arity();
        if (arity > 0 ? words.size() != arity : words.size() < -arity) {
            throw mistake("takes " + (arity > 0 ? "" : "at least ") + (Math.abs(arity) - nameWords)
                    + " argument(s), and got " + (words.size() - nameWords)
                    + ". Quote an argument that holds spaces, or pass it in params.");
        }
    }

    /** Redis 8 reads options after the data too, where {@code HGETEX h FIELDS 1 f PX 1} would hide an expiry. */
    private void checkCounted(String keyword, int dataFrom) {
        Options known = spec.options();
        if (known == null || !known.arguments().containsKey(keyword)) {
            return;
        }
        int wordsEach = spec.name().equals("HSETEX") ? 2 : 1;
        int given = words.size() - dataFrom;
        if (!options.containsKey(keyword)
                || given % wordsEach != 0
                || !words.get(dataFrom - 1).text().equals(Integer.toString(given / wordsEach))) {
            throw mistake(
                    "ends with " + keyword + ", a count, and exactly that many. Put options before " + keyword + ".");
        }
    }

    private int firstData() {
        return spec.keys().equals(List.of("1")) ? 2 : 1;
    }

    private void findKeys(String notation) {
        boolean receives = notation.startsWith(">");
        String place = receives ? notation.substring(1) : notation;
        if (place.equals("STREAMS")) {
            int from = options.getOrDefault(place, words.size());
            if (from == words.size() || (words.size() - from) % 2 != 0) {
                throw mistake("ends with STREAMS, the keys, and then one ID for each key.");
            }
            addKeys(from, from + (words.size() - from) / 2, 1);
        } else if (isKeyword(place)) {
            destination = options.get(place);
            if (destination != null) {
                keys.add(destination);
            }
        } else if (place.startsWith("#")) {
            int count = place.charAt(1) - '0';
            int step = place.endsWith("/2") ? 2 : 1;
            keysEnd = count + 1 + step * keyCount(count, step);
            addKeys(count + 1, keysEnd, step);
        } else {
            int first = place.charAt(0) - '0';
            addKeys(first, place.contains("..") ? words.size() : first + 1, place.endsWith("/2") ? 2 : 1);
            if (receives) {
                destination = first;
            }
        }
    }

    private void addKeys(int from, int to, int step) {
        for (int i = from; i < to; i += step) {
            keys.add(i);
        }
    }

    private int keyCount(int position, int wordsEach) {
        String digits = words.get(position).text();
        int count = digits.matches("[0-9]{1,7}") ? Integer.parseInt(digits) : -1;
        int least = spec.permissions().contains(Permission.CALL) ? 0 : 1;
        if (count < least || position + count * wordsEach >= words.size()) {
            throw mistake("takes the number of keys as argument " + position + ", followed by that many keys.");
        }
        return count;
    }

    private int readOptions(Options known) {
        int at = Math.max(known.from(), keys.isEmpty() ? 0 : Math.max(keysEnd, keys.getLast() + 1));
        while (at < words.size()) {
            String keyword = words.get(at).keyword();
            Integer arguments = known.arguments().get(keyword);
            if (arguments == null && known.leading()) {
                return at;
            }
            if (arguments == null) {
                throw mistake("has no option that Sluice knows as argument " + at + ". It takes "
                        + String.join(", ", known.arguments().keySet())
                        + ". Quote a value that holds spaces, or pass it in params.");
            }
            at++;
            if (isThreshold(keyword)
                    && at < words.size()
                    && Set.of("=", "~").contains(words.get(at).keyword())) {
                at++;
            }
            if (options.put(keyword, at) != null) {
                throw mistake("takes " + keyword + " only once.");
            }
            at += switch (arguments) {
                case Options.PER_KEY -> keys.size();
                case Options.REST -> words.size() - at;
                default -> arguments;
            };
            if (at > words.size()) {
                throw mistake("lacks an argument after " + keyword + ".");
            }
            if (COUNTED.contains(keyword)) {
                return at;
            }
        }
        return words.size();
    }

    /** A stream's trimming threshold may follow a sign for exact or approximate. */
    private boolean isThreshold(String keyword) {
        return spec.name().startsWith("X") && (keyword.equals("MAXLEN") || keyword.equals("MINID"));
    }

    private static boolean isKeyword(String place) {
        return Character.isLetter(place.charAt(place.length() - 1));
    }

    private Refusal mistake(String what) {
        return Code.BAD_ARGUMENT.refusal(spec.name() + " " + what);
    }
}
