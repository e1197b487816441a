package dev.sluice.adapter.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * Where a scan goes on. A page may end inside a batch, which Redis cannot resume, so that batch is fetched again and what
 * was shown is skipped. If the batch has changed meanwhile nothing is skipped: a scan may repeat, but never loses.
 *
 * @param master an index into the masters
 * @param cursor the server's cursor, unsigned
 * @param count the COUNT that the batch was fetched with
 * @param shown how many items of the batch were shown
 * @param shownSum their checksum
 * @param serverSum a checksum of the server's identity, since a cursor means nothing to any other
 */
record ScanPosition(int master, long cursor, int count, int shown, long shownSum, long serverSum) {
    static final Pattern FORM = Pattern.compile(
            "([0-9]{1,4}):([0-9]{1,20}):([1-9][0-9]{0,3}):([0-9]{1,6}):" + "([0-9a-z]{1,7}):([0-9a-z]{1,7})");

    static ScanPosition parse(Matcher parts) {
        return new ScanPosition(
                Integer.parseInt(parts.group(1)),
                cursor(parts.group(2)),
                Integer.parseInt(parts.group(3)),
                Integer.parseInt(parts.group(4)),
                Long.parseLong(parts.group(5), Character.MAX_RADIX),
                Long.parseLong(parts.group(6), Character.MAX_RADIX));
    }

    static long cursor(String digits) {
        try {
            return Long.parseUnsignedLong(digits);
        } catch (NumberFormatException e) {
            throw Code.BAD_ARGUMENT.refusal("A scan starts at 0, as in SCAN 0 MATCH user:*. To go on, repeat the same"
                    + " query with next_cursor as the cursor argument.");
        }
    }

    static long checksum(List<Bytes> names) {
        CRC32C sum = new CRC32C();
        for (Bytes name : names) {
            sum.update(name.array());
            sum.update(name.length());
        }
        return sum.getValue();
    }

    String text() {
        return master + ":" + Long.toUnsignedString(cursor) + ":" + count + ":" + shown + ":"
                + Long.toString(shownSum, Character.MAX_RADIX) + ":" + Long.toString(serverSum, Character.MAX_RADIX);
    }
}
