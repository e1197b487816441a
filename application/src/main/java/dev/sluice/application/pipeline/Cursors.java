package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A cursor is a store's position, bound by a checksum to the query that it came from. It catches mistakes, and need not
 * resist forgery: every page passes the whole pipeline again.
 */
final class Cursors {
    private Cursors() {}

    static String encode(String position, String query) {
        byte[] bytes = position.getBytes(UTF_8);
        ByteBuffer cursor = ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(checksum(position, query))
                .put(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(cursor.array());
    }

    static String decode(String cursor, String query) {
        byte[] bytes;
        try {
            bytes = Base64.getUrlDecoder().decode(cursor);
        } catch (IllegalArgumentException e) {
            throw foreign();
        }
        if (bytes.length < Integer.BYTES) {
            throw foreign();
        }
        String position = new String(bytes, Integer.BYTES, bytes.length - Integer.BYTES, UTF_8);
        if (ByteBuffer.wrap(bytes).getInt() != checksum(position, query)) {
            throw foreign();
        }
        return position;
    }

    static long offset(@Nullable String position) {
        if (position == null) {
            return 0;
        }
        if (!position.matches("[0-9]{1,15}")) {
            throw foreign();
        }
        return Long.parseLong(position);
    }

    private static int checksum(String position, String query) {
        CRC32C crc = new CRC32C();
        crc.update((position + '\0' + query).getBytes(UTF_8));
        return (int) crc.getValue();
    }

    private static Refusal foreign() {
        return Code.BAD_ARGUMENT.refusal("This cursor does not belong to this query. Repeat the earlier call unchanged"
                + " with its next_cursor, or leave cursor out to start again.");
    }
}
