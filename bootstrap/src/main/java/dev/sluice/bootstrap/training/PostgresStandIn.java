package dev.sluice.bootstrap.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Just enough of PostgreSQL's protocol to take its driver through a SCRAM login and a query, which is most of a first call's
 * time. Every SELECT gets the same row.
 */
final class PostgresStandIn {
    static final String PASSWORD = "training";

    private static final int TLS_REQUEST_LENGTH = 8;
    private static final int SCRAM_ROUNDS = 1;
    private static final String SALT = "salt";

    /** Type ids with a value of each: integer, bigint, text, numeric, boolean, timestamp and jsonb. */
    private static final Map<Integer, String> ROW =
            Map.of(23, "1", 20, "2", 25, "a", 1700, "1.5", 16, "t", 1114, "2000-01-01 00:00:00", 3802, "{}");

    private final DataInputStream in;
    private final DataOutputStream out;

    private PostgresStandIn(Socket socket) throws IOException {
        in = new DataInputStream(socket.getInputStream());
        out = new DataOutputStream(socket.getOutputStream());
    }

    static void serve(Socket socket) throws IOException {
        PostgresStandIn server = new PostgresStandIn(socket);
        try {
            server.logIn();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
        server.answerQueries();
    }

    private void logIn() throws IOException, GeneralSecurityException {
        while (body().length() + Integer.BYTES == TLS_REQUEST_LENGTH) {
            out.write('N');
        }
        send('R', 10, "SCRAM-SHA-256\0\0");
        String first = "n=" + message().split(",n=", 2)[1];
        String challenge = first.split(",", 2)[1] + "x,s=" + base64(SALT.getBytes(UTF_8)) + ",i=" + SCRAM_ROUNDS;
        send('R', 11, challenge);
        String exchange = first + "," + challenge + "," + message().split(",p=", 2)[0];
        byte[] salted = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), SALT.getBytes(UTF_8), SCRAM_ROUNDS, 256))
                .getEncoded();
        send('R', 12, "v=" + base64(hmac(hmac(salted, "Server Key"), exchange)));
        send('R', 0);
        for (String setting :
                List.of("server_version=17.0", "client_encoding=UTF8", "DateStyle=ISO, MDY", "TimeZone=UTC")) {
            send('S', setting.replace('=', '\0') + '\0');
        }
        send('K', 1, 1);
        send('Z', "I");
    }

    private void answerQueries() throws IOException {
        boolean selects = false;
        for (int type = in.read(); type > 0; type = in.read()) {
            String body = body();
            switch (type) {
                case 'P' -> {
                    selects = body.contains("SELECT") || body.contains("SHOW");
                    send('1');
                }
                case 'B' -> send('2');
                case 'D' -> {
                    if (selects) {
                        sendRow('T', (id, _) -> List.of("c\0", 0, (short) 0, id, (short) -1, -1, (short) 0));
                    } else {
                        send('n');
                    }
                }
                case 'E' -> {
                    if (selects) {
                        sendRow('D', (_, value) -> List.of(value.length(), value));
                    }
                    send('C', selects ? "SELECT 1\0" : "SET\0");
                }
                case 'Q' -> {
                    send('I');
                    send('Z', "I");
                }
                case 'S' -> send('Z', "I");
                default -> {}
            }
        }
    }

    private void sendRow(char type, BiFunction<Integer, String, List<Object>> column) throws IOException {
        List<Object> parts = new ArrayList<>(List.of((short) ROW.size()));
        ROW.forEach((id, value) -> parts.addAll(column.apply(id, value)));
        send(type, parts.toArray());
    }

    private void send(char type, Object... parts) throws IOException {
        ByteBuffer message = ByteBuffer.allocate(1_024).put((byte) type).putInt(0);
        for (Object part : parts) {
            switch (part) {
                case Integer number -> message.putInt(number);
                case Short number -> message.putShort(number);
                default -> message.put(part.toString().getBytes(UTF_8));
            }
        }
        out.write(message.putInt(1, message.position() - 1).array(), 0, message.position());
    }

    private String message() throws IOException {
        in.readByte();
        return body();
    }

    private String body() throws IOException {
        return new String(in.readNBytes(in.readInt() - Integer.BYTES), StandardCharsets.ISO_8859_1);
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
        return mac.doFinal(text.getBytes(UTF_8));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
