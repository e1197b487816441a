package dev.sluice.domain.mask;

import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.value.Value;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Reads the binary JSON that SQLite keeps in a blob. Each element is a byte with its type in the low half, and in the high
 * half its size or how many bytes of size follow; then its text, or the elements inside it.
 */
final class BinaryJson {
    private static final int ARRAY = 11;
    private static final int OBJECT = 12;
    private static final int LARGEST_INLINE_SIZE = 11;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");

    private final StringBuilder text = new StringBuilder();

    private BinaryJson() {}

    /** The JSON text of binary data that is an array or object in this format, or the start of one. */
    static Optional<String> textOf(Value.Obj binary) {
        if (binary.fields().size() != 1
                || !(binary.get(Value.BASE64) instanceof Value.Text(String encoded))
                || encoded.length() < 4) {
            return Optional.empty();
        }
        try {
            int type = Base64.getDecoder().decode(encoded.substring(0, 4))[0] & 0xF;
            if (type != ARRAY && type != OBJECT) {
                return Optional.empty();
            }
            BinaryJson reader = new BinaryJson();
            reader.element(ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
            return Optional.of(reader.text.toString());
        } catch (IllegalArgumentException otherData) {
            return Optional.empty();
        }
    }

    private void element(ByteBuffer in, int depth) {
        int head = in.get() & 0xFF;
        long size = head >> 4;
        if (size > LARGEST_INLINE_SIZE) {
            int bytes = 1 << (size - LARGEST_INLINE_SIZE - 1);
            for (size = 0; bytes > 0 && in.hasRemaining(); bytes--) {
                size = size << 8 | (in.get() & 0xFF);
            }
        }
        // A large value may have been cut when it was fetched.
        ByteBuffer payload = in.slice(in.position(), Math.clamp(size, 0, in.remaining()));
        in.position(in.position() + payload.remaining());
        int type = head & 0xF;
        switch (type) {
            case 0 -> text.append("null");
            case 1 -> text.append("true");
            case 2 -> text.append("false");
            case 3, 4, 5, 6 -> {
                String digits = decoded(payload);
                text.append(NUMBER.matcher(digits).matches() ? digits : quoted(digits));
            }
            case 7, 8, 9 -> text.append('"').append(decoded(payload)).append('"');
            case 10 -> text.append(quoted(decoded(payload)));
            case ARRAY, OBJECT -> members(payload, type == OBJECT, depth);
            default -> throw new IllegalArgumentException("No such type");
        }
    }

    private void members(ByteBuffer payload, boolean object, int depth) {
        text.append(object ? '{' : '[');
        for (int n = 0; payload.hasRemaining() && depth < Limits.MAX_NESTING; n++) {
            text.append(n == 0 ? "" : object && n % 2 == 1 ? ":" : ",");
            element(payload, depth + 1);
        }
        text.append(object ? '}' : ']');
    }

    private static String decoded(ByteBuffer bytes) {
        return StandardCharsets.UTF_8.decode(bytes).toString();
    }

    private static String quoted(String raw) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < raw.length(); i++) {
            char c = raw.charAt(i);
            quoted.append(c < ' ' || c == '"' || c == '\\' ? "\\u%04x".formatted((int) c) : String.valueOf(c));
        }
        return quoted.append('"').toString();
    }
}
