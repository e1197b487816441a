package dev.sluice.domain.redis;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.SessionEnd;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A command, taken apart.
 *
 * @param words all that is sent, the name included
 * @param keyPositions where its keys are
 * @param destination the key that receives what it reads from the others
 * @param options where each keyword's first argument is
 * @param dataFrom where data begins, after the name, the first key and any leading keywords
 */
public record Command(
        CommandSpec spec,
        List<Bytes> words,
        List<Integer> keyPositions,
        @Nullable Integer destination,
        Map<String, Integer> options,
        int dataFrom) {

    public String name() {
        return spec.name();
    }

    public Bytes word(int position) {
        return words.get(position);
    }

    public List<Bytes> keys() {
        return keyPositions.stream().map(words::get).toList();
    }

    /** The keys that are not its destination. */
    public List<Bytes> sources() {
        return keyPositions.stream()
                .filter(position -> !position.equals(destination))
                .map(words::get)
                .toList();
    }

    /** The first source. */
    public Bytes key() {
        int first = keyPositions.getFirst();
        return words.get(Objects.equals(first, destination) ? keyPositions.get(1) : first);
    }

    public List<Bytes> data() {
        return words.subList(dataFrom, words.size());
    }

    /** Its data in groups of so many, such as a field and its value. */
    public List<List<Bytes>> dataIn(int groupSize) {
        if (data().isEmpty() || data().size() % groupSize != 0) {
            throw Code.BAD_ARGUMENT.refusal(name() + " lacks an argument: it takes its data " + groupSize
                    + " at a time. Quote a value that holds spaces, or pass it in params.");
        }
        return data().stream().gather(Gatherers.windowFixed(groupSize)).toList();
    }

    /** Whether a pop takes the last elements, and not the first. */
    public boolean popsFromEnd() {
        return has("RIGHT") || has("MAX") || name().equals("RPOP") || name().equals("ZPOPMAX");
    }

    public boolean has(String option) {
        return options.containsKey(option);
    }

    /** Where the first argument is of an option that the command {@link #has}. */
    public int at(String option) {
        return Objects.requireNonNull(options.get(option));
    }

    public long number(int position) {
        try {
            return Long.parseLong(word(position).text());
        } catch (NumberFormatException e) {
            throw Code.BAD_ARGUMENT.refusal("Argument " + position + " of " + name() + " must be a whole number.");
        }
    }

    public long number(String option, long absent) {
        return has(option) ? number(at(option)) : absent;
    }

    /** The client that it ends, if it does that. It refuses any form but the one that names a single id. */
    public Optional<SessionEnd> sessionEnd() {
        if (spec.reach() != CommandSpec.Reach.SESSION) {
            return Optional.empty();
        }
        if (words.size() != 4 || !word(2).keyword().equals("ID")) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "CLIENT KILL could reach more than one named client in this form. Send CLIENT KILL ID and one id.");
        }
        return Optional.of(SessionEnd.numbered(word(3).text(), false));
    }

    /** The option by which SET or DELEX depends on what the key holds. */
    public Optional<String> comparison() {
        return Stream.of("IFEQ", "IFNE", "IFDEQ", "IFDNE").filter(this::has).findFirst();
    }

    /** What its row says, as its options change that. A digest would confirm a guess at any masked part of JSON. */
    public CommandSpec.Use use() {
        if (comparison().isPresent()) {
            return CommandSpec.Use.SLICES;
        }
        return rangesByValue() || has("MATCH") ? CommandSpec.Use.TESTS : spec.use();
    }

    public boolean isScript() {
        return spec.permissions().contains(Permission.CALL);
    }

    /** Whether its range is one of scores or of members, and not of positions. */
    public boolean rangesByValue() {
        return has("BYSCORE") || has("BYLEX") || name().endsWith("BYSCORE") || name().endsWith("BYLEX");
    }
}
