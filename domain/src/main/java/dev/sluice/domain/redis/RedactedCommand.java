package dev.sluice.domain.redis;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** A command without its values: its name, its keywords, and those of its keys that may be shown. */
public final class RedactedCommand {
    private static final int MOST_WORDS = 100;

    /** The slow log keeps no more of an argument, and the rest might have matched a rule. */
    private static final int LONGEST_LOGGED = 128;

    private RedactedCommand() {}

    /** For a command from the slow log, which any client may have sent to any database. */
    public static String ofLogged(List<Bytes> words, ConnectionSpec connection) {
        MaskedKeys maskedKeys = new MaskedKeys(connection.masking());
        TableRules rules = connection.tables();
        try {
            return of(
                    CommandReader.read(words),
                    words.size(),
                    key -> rules.schemas().isEmpty()
                                    && key.length() <= LONGEST_LOGGED
                                    && rules.permits(TableName.of(key.text()))
                            ? key(key, maskedKeys)
                            : "?");
        } catch (Refusal notInTheTable) {
            return words.isEmpty() ? "?" : words.getFirst().keyword() + (words.size() > 1 ? " …" : "");
        }
    }

    /** The words from {@code written} on came as parameters, and are hidden whatever they are. */
    static String of(Command command, int written, Function<Bytes, String> key) {
        StringJoiner line = new StringJoiner(" ").add(command.name());
        int shown = Math.min(command.words().size(), MOST_WORDS);
        for (int i = command.spec().nameWords().size(); i < shown; i++) {
            line.add(i < written ? word(command, i, key) : "?");
        }
        return shown < command.words().size() ? line + " …" : line.toString();
    }

    static String key(Bytes key, MaskedKeys maskedKeys) {
        return maskedKeys.masksKey(key.text()) ? maskedKeys.label(key.text()) : key.name();
    }

    private static String word(Command command, int position, Function<Bytes, String> key) {
        Bytes word = command.word(position);
        if (command.keyPositions().contains(position)) {
            return key.apply(word);
        }
        Integer argument = command.options().get(word.keyword());
        return argument != null && argument == position + 1 ? word.keyword() : "?";
    }
}
