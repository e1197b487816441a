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

    static ClientStep byHand(String instruction, String text) {
        return new ClientStep(instruction, text, null);
    }
}
