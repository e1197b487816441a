package dev.sluice.adapter.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.port.Sink;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.value.JsonSize;
import dev.sluice.domain.value.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Pages through a string. Each page is one item that fits the answer uncut, so the pages join up to the whole. */
final class StringPages {
    /** The brackets, quotes and label around a piece. */
    private static final int WRAPPING_CHARS = 20;

    /** Room for the longest character, so that every page advances. */
    private static final int SMALLEST_PIECE = 12;

    private final RedisCall call;
    private final Sink sink;

    /** A piece of a string, and how many of its bytes that is. */
    record Piece(Value value, int bytes) {}

    StringPages(RedisCall call) {
        this.call = call;
        this.sink = call.sink();
    }

    void page(Bytes key, long storedLength) {
        Contents contents = new Contents(call);
        boolean json = !call.connection().masking().isOff() && contents.mayBeJson(key);
        // JSON is masked whole and then cut, so no position tells the length of a secret either.
        byte[] masked = json && storedLength <= Reply.LARGEST_STRING ? masked(key) : null;
        long length = masked == null ? storedLength : masked.length;
        sink.put("type", Value.of("string"));
        sink.put("length", Value.of(length));
        sink.beginList("items");

        long first = Math.min(call.request().offset(), length);
        int room = Math.clamp(sink.room(), SMALLEST_PIECE, Reply.LARGEST_STRING);
        long end = Math.min(length, first + room);
        byte[] bytes = masked == null
                ? call.session()
                        .ask(key, "GETRANGE", key, first, first + room - 1)
                        .bytes()
                        .array()
                : Arrays.copyOfRange(masked, (int) first, (int) end);
        Piece piece = firstPiece(bytes, end == length, room);
        long next = first + piece.bytes();
        if (json && masked == null) {
            contents.checkUpTo(key, next, "JSON that is over 1 MiB or not UTF-8 pages only up to its first such key.");
        }
        var _ = sink.addMasked(piece.value());
        if (next < length && piece.bytes() > 0) {
            sink.resumeAt(Long.toString(next));
        }
    }

    /** As much as fits the room: text up to a whole character, or binary data if the bytes are not UTF-8. */
    static Piece firstPiece(byte[] bytes, boolean endsString, int room) {
        int chars = Math.max(SMALLEST_PIECE, room - WRAPPING_CHARS);
        CharBuffer text = CharBuffer.allocate(bytes.length);
        if (UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, endsString).isError()) {
            int count = Math.min(bytes.length, chars / 4 * 3);
            return new Piece(Value.binary(Arrays.copyOf(bytes, count)), count);
        }
        text.flip();
        int end = 0;
        for (int used = 0; end < text.length() && used + JsonSize.of(text.get(end)) <= chars; end++) {
            used += JsonSize.of(text.get(end));
        }
        if (end > 0 && Character.isHighSurrogate(text.get(end - 1))) {
            end--;
        }
        String piece = text.limit(end).toString();
        return new Piece(Value.of(piece), piece.getBytes(UTF_8).length);
    }

    /** Null if it is not UTF-8, and so cannot be parsed. */
    private byte @Nullable [] masked(Bytes key) {
        Bytes stored = call.session().ask(key, "GET", key).bytes();
        return sink.mask(stored.value()) instanceof Value.Text(String text) ? text.getBytes(UTF_8) : null;
    }
}
