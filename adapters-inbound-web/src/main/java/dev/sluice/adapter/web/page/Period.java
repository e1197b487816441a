package dev.sluice.adapter.web.page;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** How far back the history looks, as so many bars of its chart. */
public enum Period {
    DAY("Last 24 hours", 24, 1),
    WEEK("Last 7 days", 42, 4),
    MONTH("Last 30 days", 30, 24),
    YEAR("Last 52 weeks", 52, 168);

    final String label;
    final int bars;
    final Duration bar;

    Period(String label, int bars, int hoursPerBar) {
        this.label = label;
        this.bars = bars;
        this.bar = Duration.ofHours(hoursPerBar);
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The last bar ends with the present hour. */
    public Instant start(Instant now) {
        return now.truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(1)).minus(bar.multipliedBy(bars));
    }
}
