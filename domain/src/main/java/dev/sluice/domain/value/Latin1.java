package dev.sluice.domain.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** For the loops that every character of an answer passes through. Most strings are stored as these very bytes. */
public final class Latin1 {
    private Latin1() {}

    /** One byte for each {@code char}. It is {@code ?} for one that Latin-1 lacks, and negative for the rest past ASCII. */
    public static byte[] of(String text) {
        byte[] bytes = text.getBytes(ISO_8859_1);
        if (bytes.length == text.length()) {
            return bytes;
        }
        // The encoder gives one mark for both halves of a surrogate pair.
        bytes = new byte[text.length()];
        for (int i = 0; i < bytes.length; i++) {
            char c = text.charAt(i);
            bytes[i] = (byte) (c > 0xFF ? '?' : c);
        }
        return bytes;
    }
}
