package dev.sluice.adapter.redis.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.redis.Bytes;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Reply} from Lettuce's events. An error is a reply like any other, so Lettuce never throws one. */
final class ReplyOutput extends CommandOutput<byte[], byte[], Reply> {
    private final Deque<OpenArray> open = new ArrayDeque<>();

    private record OpenArray(int size, List<Reply> items) {}

    ReplyOutput() {
        super(ByteArrayCodec.INSTANCE, new Reply.Nil());
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        add(bytes == null ? new Reply.Nil() : new Reply.Str(new Bytes(codec.decodeValue(bytes))));
    }

    @Override
    public void set(long number) {
        add(new Reply.Int(number));
    }

    @Override
    public void setError(ByteBuffer bytes) {
        String message = UTF_8.decode(bytes).toString();
        add(
                message.matches(ReplyLimiter.SKIPPED + "[0-9]{1,18}")
                        ? new Reply.Skipped(Long.parseLong(message.substring(ReplyLimiter.SKIPPED.length())))
                        : new Reply.Err(message));
    }

    @Override
    public void multiArray(int size) {
        if (size > 0) {
            open.push(new OpenArray(size, new ArrayList<>()));
        } else {
            add(size < 0 ? new Reply.Nil() : new Reply.Arr(List.of()));
        }
    }

    private void add(Reply reply) {
        OpenArray array = open.peek();
        if (array == null) {
            output = reply;
            return;
        }
        array.items().add(reply);
        if (array.items().size() == array.size()) {
            add(new Reply.Arr(open.pop().items()));
        }
    }
}
