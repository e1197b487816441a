package dev.sluice.adapter.mcp;

import java.io.Writer;
import java.util.Arrays;

/** Text that is being written. It can be shortened, and read without a copy. */
final class Chars extends Writer {

    /** Most texts are this short, and so is what follows a long list in an answer. */
    private static final int USUAL = 512;

    private final int most;
    private char[] kept = new char[USUAL];
    private int length;

    Chars() {
        this(Integer.MAX_VALUE);
    }

    /** Past the most, characters are only counted. */
    Chars(int most) {
        this.most = most;
    }

    @Override
    public void write(char[] text, int from, int count) {
        int fitting = Math.min(count, most - length);
        if (fitting > 0) {
            if (length + fitting > kept.length) {
                kept = Arrays.copyOf(kept, Math.max(2 * kept.length, length + fitting + USUAL));
            }
            System.arraycopy(text, from, kept, length, fitting);
        }
        length += count;
    }

    @Override
    public void write(String text) {
        write(text.toCharArray(), 0, text.length());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}

    int length() {
        return length;
    }

    void shortenTo(int shorter) {
        length = shorter;
    }

    /** The text is at the start of it. */
    char[] array() {
        if (length > most) {
            throw new IllegalStateException("Part of the text was not kept");
        }
        return kept;
    }

    @Override
    public String toString() {
        return new String(array(), 0, length);
    }
}
