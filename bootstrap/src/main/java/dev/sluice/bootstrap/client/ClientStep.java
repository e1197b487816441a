package dev.sluice.bootstrap.client;

import dev.sluice.bootstrap.client.merge.FileEdit;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One step of registering.
 *
 * @param text what to paste; empty if there is none
 * @param edit how {@code --write} takes the step; null if only a person can
 */
public record ClientStep(
        String instruction, String text, @Nullable FileEdit edit) {
    static ClientStep inFile(Path file, FileEdit.Format format, String text) {
        String verb = format == FileEdit.Format.OWN ? "Save this as " : "Merge this into ";
        return new ClientStep(verb + file + ":", text, new FileEdit(file, format, text));
    }

    /** For a JSON allow list, in which no rule that starts so may stay unless the text has it. */
    static ClientStep inAllowList(Path file, String ownRules, String text) {
        return new ClientStep(
                "Merge this into " + file + ", and take out what else it allows of Sluice:",
                text,
                new FileEdit(file, FileEdit.Format.JSON, text, ownRules));
    }

    static ClientStep byHand(String instruction, String text) {
        return new ClientStep(instruction, text, null);
    }
}
