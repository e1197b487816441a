package dev.sluice.adapter.web;

import static dev.sluice.adapter.web.PlainBrowser.find;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** {@code sluice console} and {@code sluice demo --team}. */
class ConsoleCommandsIT {
    @Test
    void onePersonApprovesWhatTheirStdioServerAsked() {
        Database shop = Backend.MONGODB.newDatabase();
        Sluice sluice = Sluice.with(
                shop.config("shop", "prod", "read", "update") + shop.config("setup", "dev", "read", "insert", "ddl"));
        Command.Result piped = sluice.run("console");
        assertThat(List.of(piped.status(), piped.out())).containsExactly(2, "");
        assertThat(piped.err()).contains("needs a terminal");

        ProcessBuilder process = sluice.process();
        process.environment().put("SLUICE", process.command().getFirst());
        try (RawSession terminal =
                        new RawSession(process.command("script", "-qec", "\"$SLUICE\" console", "/dev/null"));
                Session agent = sluice.serve()) {
            agent.call("db_write", "query", "db.parcels.insertOne({_id: 1, hold: 'customs'})")
                    .json();
            String release = "db.parcels.updateOne({_id: 1}, {$unset: {hold: ''}})";
            agent.call("db_write_prod", "query", release).refused("approval_required");
            URI link = linkFrom(terminal);
            PlainBrowser person = follow(link);
            assertThat(follow(link).get("/approvals").statusCode()).isEqualTo(303);
            assertThat(approveFirst(person)).contains("<del>&quot;customs&quot;</del>");
            agent.call("db_write_prod", "query", release).json();
            assertThat(agent.call("db_query", "query", "db.parcels.find({})").text())
                    .contains("_id")
                    .doesNotContain("customs");
            assertThat(person.get("/history").body()).contains("db_write_prod", ">Approval<");
            assertThat(person.post("/mcp", Map.of()).statusCode()).isEqualTo(404);

            terminal.send("");
            assertThat(follow(linkFrom(terminal)).get("/connections/shop").statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void theDemosWriteAndItsUndoRunOnceTheDbaApproves() {
        RawSession demo = new RawSession(Sluice.withoutConfig().process("demo", "--team"));
        PlainBrowser dba = follow(linkFrom(demo));
        PlainBrowser author = follow(linkFrom(demo));
        assertThat(author.get("/approvals").body()).contains("Waiting for someone else");
        approveFirst(dba);
        lineWith("> db_write_prod {\"undo\"", demo);
        approveFirst(dba);
        lineWith("The agent has finished", demo);
        assertThat(dba.get("/history").body()).contains(">Undone<");
        demo.process().destroy();
        assertThat(demo.awaitExit()).isZero();
    }

    /** Returns the page that says so. */
    private static String approveFirst(PlainBrowser browser) {
        String ticket =
                find("href=\"(/approvals/\\w+)\"", browser.get("/approvals").body());
        assertThat(browser.post(ticket + "/approve", Map.of("csrf", browser.csrf()))
                        .statusCode())
                .isEqualTo(303);
        return browser.get(ticket).body();
    }

    private static PlainBrowser follow(URI link) {
        String origin = "http://" + link.getAuthority();
        PlainBrowser browser = new PlainBrowser(origin, List.of(origin));
        browser.get(link.getPath() + "?" + link.getQuery());
        return browser;
    }

    private static URI linkFrom(RawSession running) {
        return URI.create(find("(http://127\\.0\\.0\\.1:\\S+)", lineWith("/sign-in/link", running)));
    }

    private static String lineWith(String text, RawSession running) {
        String line;
        do {
            line = Objects.requireNonNull(running.receiveLine(), running::stderr);
        } while (!line.contains(text));
        return line;
    }
}
