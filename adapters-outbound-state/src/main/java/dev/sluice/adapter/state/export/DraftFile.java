package dev.sluice.adapter.state.export;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.application.port.out.Exports;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/**
 * An export while it is written. Its rows go to a file that has no name, so nobody can read those that the budget will
 * not allow, and even a killed process leaves none behind.
 */
final class DraftFile implements Exports.Draft {
    private final Path path;
    private final Path part;
    private final long mostBytes;
    private final Runnable afterwards;
    private final FileChannel spool;
    private final Encoding encoding;

    DraftFile(Path path, ExportFormat format, long mostBytes, Runnable afterwards) {
        this.path = path;
        this.part = path.resolveSibling(path.getFileName() + ".part");
        this.mostBytes = mostBytes;
        this.afterwards = afterwards;
        try {
            createPart();
            // On Unix this unlinks it at once.
            spool = FileChannel.open(part, READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw unwritable(e);
        }
        BoundedOutput out = new BoundedOutput(spool, mostBytes);
        encoding = switch (format) {
            case CSV -> new Csv(out);
            case JSONL -> new JsonLines(out);
        };
    }

    @Override
    public void columns(List<Column> columns) {
        encoding.columns(columns);
    }

    @Override
    public void add(Value item) {
        encoding.add(item);
    }

    @Override
    public Exports.Published publish() {
        try {
            encoding.flush();
            createPart();
            long bytes;
            try (FileChannel file = FileChannel.open(part, WRITE)) {
                BoundedOutput out = new BoundedOutput(file, mostBytes);
                encoding.copy(Channels.newInputStream(spool.position(0)), out);
                out.flush();
                bytes = file.size();
            }
            Files.move(part, path, StandardCopyOption.ATOMIC_MOVE);
            afterwards.run();
            return new Exports.Published(path.toString(), bytes, encoding.notes());
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    @Override
    public void close() {
        try (spool) {
            Files.deleteIfExists(part);
        } catch (IOException _) {
            // Pruning will take it.
        }
    }

    private void createPart() throws IOException {
        if (!PrivateFiles.create(part)) {
            throw new FileAlreadyExistsException(part.toString());
        }
    }

    static Refusal unwritable(IOException cause) {
        return Code.STATE_FAILED.refusal("The export could not be written (" + cause
                + "). A person needs to check the disk, and dir under [exports].");
    }
}
