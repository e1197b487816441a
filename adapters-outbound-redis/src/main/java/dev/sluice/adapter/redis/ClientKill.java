package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Address;
import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.SessionEnding;
import dev.sluice.application.port.out.ServerSession;
import dev.sluice.application.port.out.ServerSession.Home;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.Command;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** {@code CLIENT KILL ID}. */
final class ClientKill {
    private final RedisCall call;
    private final RedisSession session;
    private final SessionEnd end;

    private record Found(Address server, ListedClient client) {}

    ClientKill(RedisCall call, Command command) {
        this.call = call;
        this.session = call.session();
        this.end = command.sessionEnd().orElseThrow();
    }

    Preview preview() {
        return ending(find()).preview(call.request());
    }

    OptionalLong write() {
        Optional<Found> found = find();
        ending(found).confirm(call.request());
        // With the address, a server that has restarted since the look closes nobody else.
        ListedClient client = found.orElseThrow().client();
        List<Bytes> kill = CommandWords.of("CLIENT", "KILL", "ID", end.id(), "ADDR", client.get("addr"));
        return OptionalLong.of(session.write(found.get().server(), kill, false).number());
    }

    private SessionEnding ending(Optional<Found> found) {
        return SessionEnding.of(end, found.map(this::describe), "+client|list");
    }

    private Optional<Found> find() {
        List<Found> found = session.masters().stream()
                .flatMap(master -> listed(master).stream()
                        .filter(client -> client.get("id").equals(end.id()))
                        .map(client -> new Found(master, client)))
                .toList();
        if (found.size() > 1) {
            throw Code.STATEMENT_REFUSED.refusal("Several of the cluster's masters have a client " + end.id()
                    + ", so the id does not name one. A person can end it on its own server.");
        }
        return found.stream().findFirst();
    }

    /** Before Redis 6.2 the list cannot be narrowed. */
    private List<ListedClient> listed(Address master) {
        Reply one = session.send(master, CommandWords.of("CLIENT", "LIST", "ID", end.id()));
        return ListedClient.allIn(
                one.failedWith("ERR") ? session.send(master, CommandWords.of("CLIENT", "LIST")) : one);
    }

    private ServerSession describe(Found found) {
        ListedClient client = found.client();
        String inUrl = call.connection().endpoint().database();
        Home home = Home.of(client.get("db"), inUrl.isEmpty() ? "0" : inUrl, call.connection());
        if (client.isServersOwn()) {
            home = Home.SERVER;
        } else if (client.hasAnyFlag("PO") && home == Home.OWN_DATABASE) {
            // Channels and MONITOR span all databases, so such a client often stays in 0 whoever it works for.
            home = Home.UNKNOWN;
        }
        boolean blocked = client.isBlocked();
        return new ServerSession(
                session.serverId(found.server()) + " " + client.get("addr"),
                home,
                client.fields().get("user"),
                client.get("name") + " " + client.get("addr"),
                client.number("age"),
                null,
                new ServerSession.Activity(
                        blocked,
                        blocked ? "blocked" : client.hasAnyFlag("x") ? "idle in MULTI" : "idle",
                        client.number("idle"),
                        client.get("cmd").replace('|', ' ').toUpperCase(Locale.ROOT),
                        ""));
    }
}
