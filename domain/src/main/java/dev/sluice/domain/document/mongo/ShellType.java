package dev.sluice.domain.document.mongo;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The shell's constructors, each of which is another spelling of a value in Extended JSON. */
enum ShellType {
    OBJECT_ID(
            "ObjectId ObjectID",
            "ObjectId takes 24 hex digits, in quotes. For a new document, leave _id out to have one made."),
    DATE(
            "ISODate Date",
            "A date is written out, as in ISODate(\"2026-01-01\") or ISODate(\"2026-01-01T09:30:00Z\"). new Date() is the present."
                    + " To reckon from it, filter with {$expr: {$gt: [\"$placed\", {$dateSubtract: {startDate: new Date(),"
                    + " unit: \"day\", amount: 7}}]}}."),
    INT("NumberInt Int32", "NumberInt takes a whole number of 32 bits."),
    LONG("NumberLong Long", "NumberLong takes a whole number of 64 bits."),
    DOUBLE("Double", "Double takes a number."),
    DECIMAL("NumberDecimal Decimal128", "NumberDecimal takes a number, as in NumberDecimal(\"9.90\")."),
    UUID("UUID", "UUID takes 32 hex digits, in quotes."),
    BINARY("BinData", "BinData takes a subtype and base64, as in BinData(0, \"AQI=\")."),
    TIMESTAMP("Timestamp", "Timestamp takes seconds and a counter, as in Timestamp(1767225600, 1)."),
    REG_EXP("RegExp", "A regular expression takes the flags i, m, s, u and x, as in /^ann/i."),
    MIN_KEY("MinKey", "MinKey takes nothing."),
    MAX_KEY("MaxKey", "MaxKey takes nothing.");

    private static final String NUMBER = "-?[0-9]{1,40}(\\.[0-9]{1,40})?([eE][-+]?[0-9]{1,4})?|NaN|-?Infinity";
    private static final Pattern MOMENT = Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2})"
            + "(?:[T ]([0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\\.[0-9]{1,9})?)?))?(?:Z|([-+][0-9]{2}):?([0-9]{2}))?");

    private final String spellings;
    private final String advice;

    ShellType(String spellings, String advice) {
        this.spellings = spellings;
        this.advice = advice;
    }

    static Optional<ShellType> named(String name) {
        return Stream.of(values())
                .filter(type -> List.of(type.spellings.split(" ")).contains(name))
                .findFirst();
    }

    static String names() {
        return Stream.of(values()).map(type -> type.spellings.split(" ", 2)[0]).collect(Collectors.joining(", "));
    }

    String advice() {
        return advice;
    }

    /** Empty if these arguments make no such value. */
    Optional<Value> of(List<Value> arguments) {
        try {
            return Optional.of(build(arguments));
        } catch (IllegalArgumentException | DateTimeException unfit) {
            return Optional.empty();
        }
    }

    private Value build(List<Value> given) {
        return switch (this) {
            case OBJECT_ID -> wrap("$oid", only(given, "\\p{XDigit}{24}"));
            case DATE -> wrap("$date", instant(given).toString());
            case INT -> wrap("$numberInt", Integer.toString(Integer.parseInt(only(given, NUMBER))));
            case LONG -> wrap("$numberLong", Long.toString(Long.parseLong(only(given, NUMBER))));
            case DOUBLE -> wrap("$numberDouble", only(given, NUMBER));
            case DECIMAL -> wrap("$numberDecimal", only(given, NUMBER));
            case UUID ->
                wrap(
                        "$uuid",
                        only(given, "(\\p{XDigit}{4}-?){8}")
                                .replace("-", "")
                                .replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-"));
            case BINARY -> binary(matching(given, "1?[0-9]{1,2}|2[0-4][0-9]|25[0-5]", "[A-Za-z0-9+/]*+={0,2}"));
            case TIMESTAMP -> timestamp(given);
            case REG_EXP ->
                regularExpression(matching(
                        given.size() == 1 ? List.of(given.getFirst(), Value.of("")) : given,
                        "[^\\x00]*+",
                        "[gimsux]*+"));
            case MIN_KEY, MAX_KEY -> {
                var _ = matching(given);
                yield Trees.object(this == MIN_KEY ? "$minKey" : "$maxKey", Value.of(1));
            }
        };
    }

    /** A time without an offset is in UTC. */
    private static Instant instant(List<Value> given) {
        String text = only(given, ".{1,40}");
        if (given.getFirst() instanceof Value.Num) {
            return Instant.ofEpochMilli(Long.parseLong(text));
        }
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException();
        }
        String offset = parts.group(3) == null ? "Z" : parts.group(3) + ":" + parts.group(4);
        return OffsetDateTime.parse(parts.group(1) + "T" + Objects.requireNonNullElse(parts.group(2), "00:00") + offset)
                .toInstant();
    }

    private static Value binary(List<String> parts) {
        String subtype = String.format(Locale.ROOT, "%02x", Integer.parseInt(parts.getFirst()));
        return Trees.object(
                "$binary",
                new Fields()
                        .put("base64", parts.getLast())
                        .put("subType", subtype)
                        .build());
    }

    /** The shell prints one as {@code Timestamp({t: 1, i: 2})}. */
    private static Value timestamp(List<Value> given) {
        List<Value> pair = given.size() == 1 && Trees.fields(given.getFirst()).size() == 2
                ? Stream.of("t", "i")
                        .flatMap(key -> Stream.ofNullable(Trees.at(given.getFirst(), key)))
                        .toList()
                : given;
        List<String> parts = matching(pair, "[0-9]{1,10}", "[0-9]{1,10}");
        return Trees.object(
                "$timestamp",
                new Fields()
                        .put("t", Long.parseLong(parts.getFirst()))
                        .put("i", Long.parseLong(parts.getLast()))
                        .build());
    }

    /** BSON has its flags in order, and no g, which changes nothing in a match. */
    private static Value regularExpression(List<String> parts) {
        String flags = Stream.of("i", "m", "s", "u", "x")
                .filter(parts.getLast()::contains)
                .collect(Collectors.joining());
        return Trees.object(
                "$regularExpression",
                new Fields()
                        .put("pattern", parts.getFirst())
                        .put("options", flags)
                        .build());
    }

    private static String only(List<Value> given, String form) {
        return matching(given, form).getFirst();
    }

    private static List<String> matching(List<Value> given, String... forms) {
        List<String> texts = Trees.texts(new Value.Arr(given));
        boolean fit = given.size() == forms.length && texts.size() == forms.length;
        for (int i = 0; fit && i < forms.length; i++) {
            fit = texts.get(i).matches(forms[i]);
        }
        if (!fit) {
            throw new IllegalArgumentException();
        }
        return texts;
    }

    private static Value wrap(String wrapper, String text) {
        return Trees.object(wrapper, Value.of(text));
    }
}
