package dev.sluice.bootstrap.demo;

import dev.sluice.application.port.in.ApprovalDesk;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.serve.HttpServing;
import dev.sluice.bootstrap.serve.TeamConsole;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** A team's server on the sample shop, and a scripted agent whose writes wait for whoever opens the console. */
public final class TeamDemo {
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
    private static final List<String> READS = List.of(
            "SELECT id, status, quantity FROM orders WHERE customer_id = 3",
            "SELECT email, password_hash FROM customers WHERE id = 3",
            "SELECT count(*) FROM customers WHERE password_hash LIKE 'A%'",
            "SELECT * FROM payroll");

    private final TeamConsole console;
    private final Terminal terminal;
    private final String agentToken;
    private final Identity author;
    private final HttpClient http = HttpClient.newHttpClient();

    private TeamDemo(TeamConsole console, Terminal terminal) {
        this.console = console;
        this.terminal = terminal;
        this.agentToken = console.tokens().add("author", List.of(), false);
        this.author = holderOf(agentToken);
    }

    /** Serves until the process is told to end, and returns the exit status. */
    public static int run(Terminal terminal, TextLog log) throws IOException {
        ConfigSource source = SampleShop.create("team.toml", terminal.environment(), false, log);
        try (ExecutorService agent = Executors.newSingleThreadExecutor()) {
            int status = new HttpServing(source, log, terminal)
                    .run(console -> agent.execute(new TeamDemo(console, terminal)::play));
            agent.shutdownNow();
            return status;
        }
    }

    private void play() {
        try {
            for (String read : READS) {
                call("db_query_prod", new Fields().put("query", read).build());
            }
            Value write = new Fields()
                    .put("query", "UPDATE orders SET status = ? WHERE customer_id = ? AND status = 'open'")
                    .put("params", new Value.Arr(List.of(Value.of("cancelled"), Value.of(3))))
                    .put("reason", "Customer 3 has asked to cancel every order that has not yet shipped.")
                    .build();
            show(write);
            invite("dba", "may approve it, and sees every call");
            invite("author", "sees it wait, and cannot approve it");
            terminal.out().println("Your own agent can call as the author, with this bearer token:\n  " + agentToken);
            terminal.out().println("\nApprove it as the dba, and watch here. Ctrl-C ends the demo.");
            String answer = untilDecided(write);
            String undo = answer.contains("\n{")
                    ? Trees.text(Wiring.JSON.parse(answer.substring(answer.indexOf("\n{"))), "undo")
                    : null;
            if (undo != null) {
                Value back = new Fields()
                        .put("undo", undo)
                        .put("reason", "The customer wants the orders after all.")
                        .build();
                show(back);
                untilDecided(back);
            }
            terminal.out()
                    .println("\nThe agent has finished, and the history has all that it did. Ctrl-C ends the demo.");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IOException | Refusal e) {
            terminal.err().println("The demo's agent has stopped: " + e);
        }
    }

    private void invite(String name, String role) {
        String token = console.tokens().add(name, List.of(), true);
        terminal.out().println(terminal.styled(Terminal.Style.BOLD, "The " + name + " " + role + ":"));
        terminal.out().println("  " + console.sessions().oneTimeLink(holderOf(token)));
        terminal.out()
                .println(terminal.styled(Terminal.Style.DIM, "  The link serves once. To sign in again: " + token));
        terminal.out().println();
    }

    /** A real agent is told by its person when to repeat its call. This one looks at the desk. */
    private String untilDecided(Value arguments) throws IOException, InterruptedException {
        String answer;
        do {
            while (isWaiting()) {
                Thread.sleep(BETWEEN_LOOKS);
            }
            answer = show(arguments);
            // One that expired has just been asked for anew.
        } while (isWaiting());
        return answer;
    }

    private boolean isWaiting() {
        AtomicBoolean waiting = new AtomicBoolean();
        console.ports()
                .lend(ports -> waiting.set(ports.desk().list(author).stream()
                        .anyMatch(item -> item.standing() == ApprovalDesk.Standing.WAITING)));
        return waiting.get();
    }

    private String show(Value arguments) throws IOException, InterruptedException {
        String answer = call("db_write_prod", arguments);
        terminal.out()
                .println(terminal.styled(Terminal.Style.DIM, "\n> db_write_prod " + Wiring.JSON.write(arguments)));
        Visible.lines(answer + "\n").forEach(terminal.out()::println);
        return answer;
    }

    private String call(String tool, Value arguments) throws IOException, InterruptedException {
        Value message = new Fields()
                .put("jsonrpc", "2.0")
                .put("id", 1)
                .put("method", "tools/call")
                .put(
                        "params",
                        new Fields()
                                .put("name", tool)
                                .put("arguments", arguments)
                                .build())
                .build();
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create(console.sessions().origin() + "/mcp"))
                .header("Authorization", "Bearer " + agentToken)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(Wiring.JSON.write(message)))
                .build();
        String body = http.send(request, HttpResponse.BodyHandlers.ofString()).body();
        // A slow answer comes as the last event of a stream.
        String last = body.strip().lines().toList().getLast().replaceFirst("^data: ", "");
        return Trees.items(Wiring.JSON.parse(last), "result", "content").stream()
                .map(part -> Objects.requireNonNullElse(Trees.text(part, "text"), ""))
                .findFirst()
                .orElseThrow(() -> new IOException(body));
    }

    private Identity holderOf(String token) {
        return console.tokens().holderOf(token).orElseThrow().identity();
    }
}
