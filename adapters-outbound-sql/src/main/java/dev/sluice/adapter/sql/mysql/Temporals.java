package dev.sluice.adapter.sql.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;

/**
 * Dates and times, from the bytes that the server sent. The drivers' own text passes through Java's calendar, which skips
 * an hour in spring, refuses {@code 2024-02-00} and changes the number of decimals.
 */
final class Temporals {
    private static final int LONGEST_BYTES = 12;
    private static final int MOST_DECIMALS = 6;

    private Temporals() {}

    static String fromText(byte[] bytes) {
        return new String(bytes, US_ASCII);
    }

    /** The binary protocol's layout, in which trailing fields that are zero are left out. */
    static String fromBinary(String type, byte[] bytes, int decimals) {
        ByteBuffer in = ByteBuffer.wrap(Arrays.copyOf(bytes, LONGEST_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        if (type.equals("TIME")) {
            String sign = in.get() == 0 ? "" : "-";
            return sign + time(in.getInt() * 24 + in.get(), in, decimals);
        }
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", in.getShort(), in.get(), in.get());
        return type.equals("DATE") ? date : date + " " + time(in.get(), in, decimals);
    }

    private static String time(int hours, ByteBuffer in, int decimals) {
        String time = String.format(Locale.ROOT, "%02d:%02d:%02d.%06d", hours, in.get(), in.get(), in.getInt());
        int surplus = decimals == 0 ? MOST_DECIMALS + 1 : MOST_DECIMALS - Math.min(decimals, MOST_DECIMALS);
        return time.substring(0, time.length() - surplus);
    }
}
