package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * What the JVM, the driver and the database cost by themselves. It sends each query through pgjdbc in a read-only
 * transaction of one round trip, appends the query to a file, and writes the rows as JSON. It has no SDK, config, guard,
 * masking, limit, pool or timeout.
 */
public final class BareServer {
    private static final JsonFactory JSON = new JsonFactory();
    private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private static final ThreadLocal<Connection> CONNECTIONS = new ThreadLocal<>();

    private final String url;
    private final Properties login = new Properties();
    private final OutputStream trail;

    BareServer(String url, String password, String trail) throws IOException {
        this.url = url;
        this.login.setProperty("password", password);
        this.trail = new FileOutputStream(trail, true);
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        BareServer server = new BareServer(arguments[0], arguments[1], arguments[2]);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Map<String, String> request = leaves(line);
                if (in.ready() && request.containsKey("query")) {
                    var _ = threads.submit(() -> send(server.answer(request)));
                } else if (request.containsKey("id")) {
                    send(server.answer(request));
                }
            }
        }
    }

    /** Every scalar by its key, whatever its depth. */
    static Map<String, String> leaves(String line) {
        Map<String, String> leaves = new HashMap<>();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue()) {
                    leaves.put(parser.currentName(), parser.getString());
                }
            }
        }
        return leaves;
    }

    private static Void send(ByteArrayOutputStream line) throws IOException {
        synchronized (OUT) {
            line.writeTo(OUT);
        }
        return null;
    }

    ByteArrayOutputStream answer(Map<String, String> request) throws IOException, SQLException {
        byte[] text = request.containsKey("query") ? rows(request.get("query")) : new byte[0];
        ByteArrayOutputStream line = new ByteArrayOutputStream(2 * text.length + 100);
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), line)) {
            json.writeRaw("{\"jsonrpc\":\"2.0\",\"id\":");
            json.writeRaw(request.get("id"));
            json.writeRaw(",\"result\":{\"content\":[{\"type\":\"text\",\"text\":");
            json.writeUTF8String(text, 0, text.length);
            json.writeRaw("}]}}\n");
        }
        return line;
    }

    private byte[] rows(String query) throws IOException, SQLException {
        if (CONNECTIONS.get() == null) {
            CONNECTIONS.set(DriverManager.getConnection(url, login));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (Statement statement = CONNECTIONS.get().createStatement();
                JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            statement.setEscapeProcessing(false);
            statement.execute("BEGIN READ ONLY;" + query + ";ROLLBACK");
            statement.getMoreResults();
            ResultSet rows = statement.getResultSet();
            int[] types = new int[rows.getMetaData().getColumnCount()];
            for (int i = 0; i < types.length; i++) {
                types[i] = rows.getMetaData().getColumnType(i + 1);
            }
            json.writeStartArray();
            while (rows.next()) {
                json.writeStartArray();
                for (int i = 0; i < types.length; i++) {
                    switch (types[i]) {
                        case Types.INTEGER -> json.writeNumber(rows.getString(i + 1));
                        case Types.BIT -> json.writeBoolean(rows.getBoolean(i + 1));
                        default -> json.writeString(rows.getString(i + 1));
                    }
                }
                json.writeEndArray();
            }
            json.writeEndArray();
        }
        trail.write((query + "\n").getBytes(UTF_8));
        return text.toByteArray();
    }
}
