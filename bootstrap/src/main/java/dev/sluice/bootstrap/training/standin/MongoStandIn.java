package dev.sluice.bootstrap.training.standin;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A standalone MongoDB with a SCRAM login. It reads no more of a command than its name. */
final class MongoStandIn {
    private static final int OP_REPLY = 1;
    private static final int OP_QUERY = 2004;
    private static final int OP_MSG = 2013;
    private static final int HEADER_BYTES = 16;

    /** In OP_MSG the name follows the flags, the section's kind, the document's length and the first element's type. */
    private static final int NAME_OFFSET = 10;

    private record ObjectId() {}

    private static final Map<String, Object> HELLO = Map.of(
            "ismaster",
            true,
            "isWritablePrimary",
            true,
            "helloOk",
            true,
            "connectionId",
            1,
            "minWireVersion",
            0,
            "maxWireVersion",
            25,
            "logicalSessionTimeoutMinutes",
            30,
            "saslSupportedMechs",
            List.of("SCRAM-SHA-256"));

    private static final Map<String, Object> DOCUMENT = Map.of(
            "_id",
            new ObjectId(),
            "name",
            "trained",
            "password",
            "b",
            "quantity",
            2,
            "total",
            1.5,
            "placed",
            Instant.EPOCH,
            "details",
            Map.of("a", List.of(1L, true)));

    private final Peer peer;
    private final Scram scram = new Scram();

    MongoStandIn(Peer peer) {
        this.peer = peer;
    }

    void serve() throws IOException {
        peer.startTls();
        while (true) {
            int length = peer.readInt(LITTLE_ENDIAN);
            int id = peer.readInt(LITTLE_ENDIAN);
            peer.read(Integer.BYTES);
            // A driver's first message is in the old form, as it does not yet know the server's version.
            boolean old = peer.readInt(LITTLE_ENDIAN) == OP_QUERY;
            String request = peer.read(length - HEADER_BYTES);
            Map<String, Object> answer = new HashMap<>(old ? HELLO : answer(request));
            answer.put("ok", 1.0);
            byte[] body = Peer.pack(LITTLE_ENDIAN, old ? List.of(0, 0L, 0, 1) : List.of(0, (byte) 0), document(answer));
            peer.write(Peer.pack(LITTLE_ENDIAN, HEADER_BYTES + body.length, 0, id, old ? OP_REPLY : OP_MSG, body));
        }
    }

    private Map<String, Object> answer(String request) throws IOException {
        return switch (request.substring(NAME_OFFSET, request.indexOf('\0', NAME_OFFSET))) {
            case "hello", "isMaster" -> HELLO;
            case "saslStart" -> sasl(scram.challenge(request), false);
            case "saslContinue" -> sasl(scram.signature(request), true);
            case "buildInfo" -> Map.of("version", "8.0.0");
            case "listDatabases" -> Map.of("databases", List.of(Map.of("name", "shop", "sizeOnDisk", 1L)));
            case "listCollections" -> cursor(List.of(Map.of("name", "sample", "type", "collection")));
            case "listIndexes" -> cursor(List.of(Map.of("name", "_id_", "key", Map.of("_id", 1))));
            case "find", "aggregate" -> cursor(Collections.nCopies(3, DOCUMENT));
            default -> Map.of();
        };
    }

    private static Map<String, Object> sasl(String payload, boolean done) {
        return Map.of("conversationId", 1, "done", done, "payload", payload.getBytes(UTF_8));
    }

    private static Map<String, Object> cursor(List<?> documents) {
        return Map.of("cursor", Map.of("id", 0L, "ns", "shop.sample", "firstBatch", documents));
    }

    private static byte[] document(Map<?, ?> fields) {
        List<Object> elements = new ArrayList<>();
        fields.forEach((name, value) -> elements.add(element(name + "\0", value)));
        byte[] body = Peer.pack(LITTLE_ENDIAN, elements, "\0");
        return Peer.pack(LITTLE_ENDIAN, Integer.BYTES + body.length, body);
    }

    private static List<Object> element(String name, Object value) {
        return switch (value) {
            case Double number -> List.of((byte) 0x01, name, number);
            case Map<?, ?> fields -> List.of((byte) 0x03, name, document(fields));
            case List<?> items -> {
                Map<Integer, Object> numbered = new TreeMap<>();
                items.forEach(item -> numbered.put(numbered.size(), item));
                yield List.of((byte) 0x04, name, document(numbered));
            }
            case byte[] bytes -> List.of((byte) 0x05, name, bytes.length, (byte) 0, bytes);
            case ObjectId _ -> List.of((byte) 0x07, name, new byte[12]);
            case Boolean flag -> List.of((byte) 0x08, name, (byte) (flag ? 1 : 0));
            case Instant time -> List.of((byte) 0x09, name, time.toEpochMilli());
            case Integer number -> List.of((byte) 0x10, name, number);
            case Long number -> List.of((byte) 0x12, name, number);
            default -> List.of((byte) 0x02, name, value.toString().length() + 1, value + "\0");
        };
    }
}
