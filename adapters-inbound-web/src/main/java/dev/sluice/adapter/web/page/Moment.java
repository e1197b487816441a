package dev.sluice.adapter.web.page;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** A time, in UTC until the page's script shows it in the reader's zone. */
record Moment(String iso, String text) {
    private static final DateTimeFormatter SHORT =
            DateTimeFormatter.ofPattern("MMM d, HH:mm 'UTC'", Locale.ENGLISH).withZone(ZoneOffset.UTC);

    static Moment of(Instant time) {
        return new Moment(time.toString(), SHORT.format(time));
    }
}
