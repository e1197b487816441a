package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.History.Hour;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Calls and refusals over a period, as bars that are 10 units apart and at most 100 high. */
record Chart(List<Bar> bars, int width, Moment start, String calls, String refusals, String errors, String scale) {
    private static final int STEP = 10;
    private static final int HEIGHT = 100;
    /** So that one refusal among thousands of calls can be seen. */
    private static final int LOWEST = 2;

    record Bar(int x, long calls, long refusals, String label) {}

    static Chart of(List<Hour> hours, Period period, Instant now) {
        Instant start = period.start(now);
        long[] calls = new long[period.bars];
        long[] refusals = new long[period.bars];
        for (Hour hour : hours) {
            // Another replica's clock may be a little ahead.
            int place = Math.clamp(Duration.between(start, hour.start()).dividedBy(period.bar), 0, period.bars - 1);
            calls[place] += hour.calls();
            refusals[place] += hour.refusals();
        }
        long most = LongStream.of(calls).max().orElseThrow();
        List<Bar> bars = IntStream.range(0, period.bars)
                .mapToObj(place -> new Bar(
                        place * STEP + 1,
                        height(calls[place], most),
                        height(refusals[place], most),
                        "From "
                                + Moment.of(start.plus(period.bar.multipliedBy(place)))
                                        .text() + ": "
                                + Phrases.count(calls[place], "call") + ", " + Phrases.number(refusals[place])
                                + " refused"))
                .toList();
        return new Chart(
                bars,
                period.bars * STEP,
                Moment.of(start),
                Phrases.number(LongStream.of(calls).sum()),
                Phrases.number(LongStream.of(refusals).sum()),
                Phrases.number(hours.stream().mapToLong(Hour::errors).sum()),
                most == 0
                        ? ""
                        : "At most " + Phrases.count(most, "call") + " in "
                                + Phrases.count(period.bar.toHours(), "hour"));
    }

    public String unit() {
        return calls.equals("1") ? "call" : "calls";
    }

    private static long height(long count, long most) {
        return count == 0 ? 0 : Math.max(LOWEST, count * HEIGHT / most);
    }
}
