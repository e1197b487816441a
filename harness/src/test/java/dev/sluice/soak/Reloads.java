package dev.sluice.soak;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Database;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** Changes one process's config under its calls. A mask on the last connection shows which config is in force. */
final class Reloads {
    private static final String CONNECTION = "watched";
    private static final String MASK = "mask = [\"label\"]\n";

    private final String whose;
    private final Sluice sluice;
    private final String config;
    private final Client client;
    private final Findings findings;

    /** Takes a config that ends in {@link #table}. */
    Reloads(String whose, Sluice sluice, String config, Client client, Findings findings) {
        this.whose = whose;
        this.sluice = sluice;
        this.config = config;
        this.client = client;
        this.findings = findings;
    }

    static String table(Database steady) {
        return steady.config(CONNECTION, "dev", "read");
    }

    /** Narrows the config, breaks it, widens it and reloads it. The first and the last replace every connection. */
    void round(Duration pause) throws IOException, InterruptedException {
        save(config + MASK);
        requireLabel("***", "a mask was saved", pause);
        save(config + "mask = [\n");
        requireLabel("***", "a mistake was saved", pause);
        save(config);
        requireLabel("***", "the mask was deleted, with no reload", pause);
        client.transport.reload();
        requireLabel(Speech.item(0), "a reload", pause);
        findings.count("rounds of narrowing and reloading over " + whose, 1);
    }

    /** In one step, since a half-written file would rightly close the connections that it lacks. */
    private void save(String text) throws IOException {
        Path file = sluice.home().resolve(".config/sluice/config.toml");
        Files.move(sluice.write("next.toml", text), file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void requireLabel(String label, String after, Duration pause) throws InterruptedException {
        Answer answer = client.send("db_query", CONNECTION, Speech.SQL.read(0)).await();
        findings.require(
                answer.text().contains("[[\"" + label + "\"]]"),
                () -> whose + ", after " + after + ": " + answer.text());
        Thread.sleep(pause);
    }
}
