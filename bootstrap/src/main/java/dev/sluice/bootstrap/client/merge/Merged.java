package dev.sluice.bootstrap.client.merge;

import java.util.List;

/** A file's new text, and how it differs from the old. Nothing else of the file is shown, since it may hold secrets. */
public record Merged(String text, List<Difference> differences) {
    /** What goes and what comes at a place such as {@code permissions.deny}. Each of the three may be empty. */
    public record Difference(String place, String removed, String added) {}
}
