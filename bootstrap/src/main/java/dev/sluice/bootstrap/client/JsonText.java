package dev.sluice.bootstrap.client;

import dev.sluice.bootstrap.config.Quote;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** JSON laid out for a person to paste. */
final class JsonText {
    private JsonText() {}

    /** The values are JSON already. */
    static String object(String... namesAndValues) {
        return block(
                "{",
                IntStream.range(0, namesAndValues.length / 2)
                        .mapToObj(i -> Quote.forJson(namesAndValues[2 * i]) + ": " + namesAndValues[2 * i + 1]),
                "}");
    }

    static String object(Stream<String> names, UnaryOperator<String> value) {
        return object(names.flatMap(name -> Stream.of(name, value.apply(name))).toArray(String[]::new));
    }

    static String list(Stream<String> texts) {
        return block("[", texts.map(Quote::forJson), "]");
    }

    private static String block(String open, Stream<String> items, String close) {
        return open + "\n" + items.collect(Collectors.joining(",\n")).indent(2) + close;
    }
}
