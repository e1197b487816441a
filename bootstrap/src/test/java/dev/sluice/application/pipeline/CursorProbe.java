package dev.sluice.application.pipeline;

import java.util.List;

/** Lets the fuzzer reach {@link Cursors}. */
public final class CursorProbe {
    private CursorProbe() {}

    /** Any position must come back from its cursor. Then the text is read as a cursor, and as an offset. */
    public static List<Runnable> readings(String text) {
        return List.of(
                () -> {
                    if (!Cursors.decode(Cursors.encode(text, "query"), "query").equals(text)) {
                        throw new AssertionError("The position changed");
                    }
                },
                () -> Cursors.decode(text, "query"),
                () -> Cursors.offset(text));
    }
}
