package dev.sluice.domain.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Splits a command line as redis-cli does. */
final class CommandLine {
    private final byte[] line;
    private int at;

    private CommandLine(String line) {
        this.line = line.strip().getBytes(UTF_8);
    }

    static List<Bytes> split(String line) {
        return new CommandLine(line).words();
    }

    /** A word that {@link #split} reads back as these bytes. */
    static String quote(byte[] bytes) {
        StringBuilder quoted = new StringBuilder("\"");
        for (byte b : bytes) {
            if (b >= ' ' && b <= '~' && b != '"' && b != '\\') {
                quoted.append((char) b);
            } else {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(b));
            }
        }
        return quoted.append('"').toString();
    }

    private List<Bytes> words() {
        List<Bytes> words = new ArrayList<>();
        while (at < line.length) {
            if (line[at] == '\n') {
                // Read as a space, it would make a second command the arguments of the first: DEL a, then GET b.
                throw Code.STATEMENT_REFUSED.refusal("Send one Redis command per call, on one line."
                        + " Put a value that holds a line break in quotes, or in params.");
            }
            if (isSpace(line[at])) {
                at++;
            } else {
                words.add(word());
            }
        }
        return words;
    }

    private Bytes word() {
        ByteArrayOutputStream word = new ByteArrayOutputStream();
        while (at < line.length && !isSpace(line[at])) {
            byte b = line[at++];
            if (b == '"' || b == '\'') {
                quoted(b, word);
            } else {
                word.write(b);
            }
        }
        return new Bytes(word.toByteArray());
    }

    private void quoted(byte quote, ByteArrayOutputStream word) {
        int opened = at;
        while (at < line.length) {
            byte b = line[at++];
            if (b == quote) {
                if (at < line.length && !isSpace(line[at])) {
                    throw badQuoting("The closing quote at byte " + at + " must be followed by a space.");
                }
                return;
            }
            boolean escapes = b == '\\' && at < line.length && (quote == '"' || line[at] == '\'');
            word.write(escapes ? escaped() : b);
        }
        throw badQuoting("The quote at byte " + opened + " is never closed.");
    }

    private int escaped() {
        byte b = line[at++];
        if (b == 'x' && at + 1 < line.length && HexFormat.isHexDigit(line[at]) && HexFormat.isHexDigit(line[at + 1])) {
            at += 2;
            return HexFormat.fromHexDigit(line[at - 2]) << 4 | HexFormat.fromHexDigit(line[at - 1]);
        }
        return switch (b) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'a' -> 7;
            default -> b;
        };
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\t' || b == '\n' || b == '\r';
    }

    private static Refusal badQuoting(String what) {
        return Code.BAD_ARGUMENT.refusal(what + " Quote whole arguments as in redis-cli, such as '{\"a\":1}' or"
                + " \"it's\", or pass them in params, which needs no quoting.");
    }
}
