package dev.sluice.bootstrap.training.standin;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** PostgreSQL: a SCRAM login, and extended queries with results as text. */
final class PostgresStandIn {
    private static final int TLS_REQUEST_BODY = 4;

    private final Peer peer;
    private final Map<String, SqlResult> statements = new HashMap<>();
    private SqlResult bound = SqlResult.of("");

    PostgresStandIn(Peer peer) {
        this.peer = peer;
    }

    void serve() throws IOException {
        logIn();
        while (true) {
            String type = peer.read(1);
            answer(type.charAt(0), body().split("\0", -1));
        }
    }

    private void logIn() throws IOException {
        while (body().length() == TLS_REQUEST_BODY) {
            peer.write((peer.hasTls() ? "S" : "N").getBytes(UTF_8));
            peer.startTls();
        }
        Scram scram = new Scram();
        send('R', 10, peer.hasTls() ? "SCRAM-SHA-256-PLUS\0" : "", "SCRAM-SHA-256\0\0");
        send('R', 11, scram.challenge(peer.read(1) + body()));
        send('R', 12, scram.signature(peer.read(1) + body()));
        send('R', 0);
        for (String setting : List.of(
                "server_version=17.0",
                "client_encoding=UTF8",
                "DateStyle=ISO, MDY",
                "TimeZone=UTC",
                "integer_datetimes=on",
                "standard_conforming_strings=on")) {
            send('S', setting.replace('=', '\0') + '\0');
        }
        send('K', 1, 1);
        send('Z', "I");
    }

    private void answer(char type, String[] strings) throws IOException {
        switch (type) {
            case 'P' -> {
                statements.put(strings[0], SqlResult.of(strings[1]));
                send('1');
            }
            case 'B' -> {
                bound = Objects.requireNonNull(statements.get(strings[1]));
                send('2');
            }
            case 'D' -> describe();
            case 'E' -> {
                for (List<String> row : bound.rows()) {
                    send(
                            'D',
                            (short) row.size(),
                            row.stream()
                                    .map(cell -> List.of(cell.length(), cell))
                                    .toList());
                }
                send(
                        'C',
                        bound.rows().isEmpty()
                                ? "SET\0"
                                : "SELECT " + bound.rows().size() + "\0");
            }
            case 'C' -> send('3');
            case 'Q' -> {
                send('I');
                send('Z', "I");
            }
            case 'S' -> send('Z', "I");
            default -> {}
        }
    }

    private void describe() throws IOException {
        // The name, the table and position that it came from, its type with a size and modifier, and the text format.
        List<?> fields = bound.fields().stream()
                .map(field ->
                        List.of(field.name() + "\0", 0, (short) 0, field.type().postgres, (short) -1, -1, (short) 0))
                .toList();
        if (fields.isEmpty()) {
            send('n');
        } else {
            send('T', (short) fields.size(), fields);
        }
    }

    private void send(char type, Object... parts) throws IOException {
        byte[] body = Peer.pack(BIG_ENDIAN, parts);
        peer.write(Peer.pack(BIG_ENDIAN, type, Integer.BYTES + body.length, body));
    }

    private String body() throws IOException {
        return peer.read(peer.readInt(BIG_ENDIAN) - Integer.BYTES);
    }
}
