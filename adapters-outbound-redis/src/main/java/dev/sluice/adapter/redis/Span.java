package dev.sluice.adapter.redis;

import dev.sluice.domain.redis.Command;

/** A range of positions, from zero and with both ends included. It is empty if they cross. */
record Span(long first, long last) {
    /** Reads a start and a stop as Redis does: a negative one counts from the end. */
    static Span of(long start, long stop, long length) {
        return new Span(
                start < 0 ? Math.max(0, length + start) : Math.min(start, length),
                stop < 0 ? Math.max(-1, length + stop) : Math.min(stop, length - 1));
    }

    /** The range whose start is the command's argument at this position. */
    static Span in(Command command, int position, long length) {
        return of(command.number(position), command.number(position + 1), length);
    }

    long count() {
        return Math.max(0, last - first + 1);
    }
}
