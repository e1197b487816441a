package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.redis.OpenSettings;
import dev.sluice.domain.redis.RedactedCommand;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The replies that describe the server's other clients and its settings, less their values, addresses and secrets. */
record ServerReports(ConnectionSpec connection) {
    private static final List<String> CLIENT_FIELDS =
            List.of("id name user db age idle flags cmd sub psub multi qbuf omem tot-mem lib-name".split(" "));

    /** Each entry is an id, a time, a duration and a command, and then the client's address and name. */
    Value slowLog(Reply reply) {
        return new Value.Arr(Replies.each(reply.items(), entry -> {
            List<Reply> parts = entry.items();
            List<Bytes> words = parts.get(3).items().stream().map(Reply::bytes).toList();
            return new Fields()
                    .put("id", parts.get(0).number())
                    .put("at", Instant.ofEpochSecond(parts.get(1).number()).toString())
                    .put("microseconds", parts.get(2).number())
                    .put("command", RedactedCommand.ofLogged(words, connection))
                    .put(
                            "client",
                            parts.size() > 5 && !parts.get(5).text().isEmpty()
                                    ? parts.get(5).text()
                                    : null)
                    .build();
        }));
    }

    Value clients(Reply reply) {
        return new Value.Arr(ListedClient.allIn(reply).stream()
                .filter(client -> connection.tables().permitsSchema(client.get("db")))
                .map(ServerReports::client)
                .toList());
    }

    Value settings(Reply reply) {
        return new Value.Obj(
                Replies.inTurn(reply.items(), (name, value) -> new Value.Field(name.text(), Replies.plain(value)))
                        .stream()
                        .filter(setting -> OpenSettings.include(setting.name()))
                        .sorted(Comparator.comparing(Value.Field::name))
                        .toList());
    }

    private static Value client(ListedClient client) {
        Fields shown = new Fields();
        CLIENT_FIELDS.forEach(name -> shown.put(name, client.value(name)));
        return shown.build();
    }
}
