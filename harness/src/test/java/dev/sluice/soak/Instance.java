package dev.sluice.soak;

import dev.sluice.testing.Await;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** One Sluice process, with a home of its own, and what is checked of each process apart. */
final class Instance {
    private static final Duration IDLE_PATIENCE = Duration.ofSeconds(100);

    final String name;
    final Traffic traffic;
    final Reloads reloads;
    private final Findings findings;
    private final Sluice sluice;
    private final Client client;
    private final RawSession server;
    private final List<Gauges> samples = new ArrayList<>();

    /** Starts a process with these connections, and one more to the database {@code steady}, which shows its policy. */
    Instance(boolean overHttp, List<String> tables, Database steady, Findings findings, Marks marks) {
        this.findings = findings;
        name = overHttp ? "HTTP" : "stdio";
        String who = "who = [\"" + HttpTransport.PERSON + "\"]\n";
        String config = HttpTransport.TABLE + String.join(who, tables) + who + Reloads.table(steady) + who;
        sluice = Sluice.with(config);
        sluice.env("SLUICE_JAVA_OPTS", "-Djdk.net.hosts.file=" + sluice.write("hosts", "127.0.0.1 " + Subject.HOST));
        client = new Client(sluice, overHttp, findings);
        server = client.transport.server();
        traffic = new Traffic(client, findings, marks);
        reloads = new Reloads(name, sluice, config, client, findings);
    }

    Gauges sample() throws IOException {
        samples.add(Gauges.of(server.process().pid()));
        return samples.getLast();
    }

    void requireFlat() {
        Gauges.requireFlat(name, samples, findings);
    }

    /** A tunnel outlives its links, but each connection has at most one, however often it was reloaded or cut. */
    void requireIdleRelease(Instant quiet, long tunnels) throws IOException, InterruptedException {
        Gauges idle = Gauges.of(server.process().pid());
        while (idle.sockets() > 0 && Instant.now().isBefore(quiet.plus(IDLE_PATIENCE))) {
            Thread.sleep(Duration.ofSeconds(10));
            idle = Gauges.of(server.process().pid());
        }
        IO.println("%s, after %d s idle: %s"
                .formatted(name, Duration.between(quiet, Instant.now()).toSeconds(), idle));
        List<Integer> ports = Gauges.peerPorts(server.process().pid());
        findings.require(idle.sockets() == 0, () -> name + ": idle links were not released, to the ports " + ports);
        findings.require(idle.children() <= tunnels, () -> name + ": more ssh processes than tunnels");
    }

    void requireCleanExit() throws InterruptedException {
        List<ProcessHandle> started = server.process().descendants().toList();
        Instant told = Instant.now();
        int status = client.transport.finish();
        findings.timed(name + ", from being told to end to its exit", Duration.between(told, Instant.now()));
        findings.require(status == 0, () -> name + " ended with status " + status);
        Await.until("the tunnels to end with " + name, () -> started.stream().noneMatch(ProcessHandle::isAlive));
    }

    /** Checks the log and the audit trail, and returns the trail's intent lines. */
    String checkBooks() {
        String log = sluice.log() + server.stderr();
        findings.requireNothingPlanted("the audit trail", sluice.auditText());
        findings.requireNothingPlanted("the log", log);
        log.lines()
                .forEach(line -> findings.require(
                        !line.contains("Exception") && !line.contains("Error"), () -> "Logged: " + line));

        Map<String, Long> outcomes = new TreeMap<>();
        Set<String> ids = new HashSet<>();
        Set<String> unrecordedUndos = new HashSet<>(traffic.undone());
        StringBuilder intents = new StringBuilder();
        for (JsonNode line : sluice.audit()) {
            if (line.path("outcome").asString().equals("intent")) {
                intents.append(line);
                unrecordedUndos.remove(line.path("undo_of").asString(""));
            } else {
                findings.require(ids.add(line.path("id").asString()), () -> "A second outcome: " + line);
                outcomes.merge(line.path("connection").asString("none"), 1L, Long::sum);
            }
        }
        Map<String, Long> sent = client.sent();
        sent.forEach((connection, calls) -> {
            findings.count("calls over " + name, calls);
            findings.count("calls through a tunnel", connection.endsWith(Subject.TUNNELLED) ? calls : 0);
        });
        findings.count("audit outcomes", ids.size());
        findings.require(outcomes.equals(sent), () -> name + " was sent " + sent + ", and audited " + outcomes);
        findings.require(unrecordedUndos.isEmpty(), () -> "Undone with no intent in the trail: " + unrecordedUndos);
        return intents.toString();
    }
}
