package dev.sluice.domain.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One argument, key or stored string. Redis knows only bytes, which need not be UTF-8. */
public final class Bytes implements Comparable<Bytes> {
    private final byte[] bytes;

    /** Keeps the array, which nobody may change afterwards. */
    public Bytes(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Bytes of(String text) {
        return new Bytes(text.getBytes(UTF_8));
    }

    public static Bytes of(long number) {
        return of(Long.toString(number));
    }

    /** The array itself, to be read only. */
    public byte[] array() {
        return bytes;
    }

    public int length() {
        return bytes.length;
    }

    /** For matching names and for messages: bytes that are not UTF-8 are lost. */
    public String text() {
        return new String(bytes, UTF_8);
    }

    /** Text if it is UTF-8, and labelled binary data otherwise. */
    public Value value() {
        String text = text();
        return isExactly(text) ? Value.of(text) : Value.binary(bytes);
    }

    /** For the name of a field, which must be text: quoted as on a command line if it is not UTF-8, or would pass for the label of binary data. */
    public String name() {
        String text = text();
        return isExactly(text) && !text.equals(Value.BASE64) ? text : CommandLine.quote(bytes);
    }

    /** As Redis compares it with a keyword: ignoring case, and only up to a NUL, since it uses strcasecmp. */
    public String keyword() {
        StringBuilder keyword = new StringBuilder();
        for (int i = 0; i < Math.min(bytes.length, 32) && bytes[i] != 0; i++) {
            int c = bytes[i] & 0xff;
            keyword.append((char) (c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c));
        }
        return keyword.toString();
    }

    private boolean isExactly(String text) {
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes);
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return name();
    }
}
