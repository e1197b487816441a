package dev.sluice.bootstrap.training.standin;

import dev.sluice.domain.connection.Engine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The listening stand-ins. They check no password, and answer from constants. */
public final class StandIns implements AutoCloseable {
    /** SCRAM makes the server prove that it knows the password too. */
    public static final String PASSWORD = "training";

    private final List<ServerSocket> listeners = new CopyOnWriteArrayList<>();
    private final ThrowawayKey key;

    /** Keeps a new TLS key in the folder. */
    public StandIns(Path folder) throws IOException {
        key = ThrowawayKey.make(folder);
    }

    /** The PEM file of the authority behind the stand-ins' certificate, which names {@code localhost}. */
    public Path authority() {
        return key.authority();
    }

    /** Starts a stand-in, and returns its port. */
    public int open(Engine engine, boolean encrypted) throws IOException {
        ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        listeners.add(listener);
        Thread.ofPlatform().daemon().start(() -> accept(listener, engine, encrypted ? key.context() : null));
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        for (ServerSocket listener : listeners) {
            listener.close();
        }
    }

    private static void accept(ServerSocket listener, Engine engine, @Nullable SSLContext tls) {
        try {
            while (true) {
                Socket socket = listener.accept();
                Thread.ofPlatform().daemon().start(() -> converse(socket, engine, tls));
            }
        } catch (IOException _) {
            // The training is over.
        }
    }

    private static void converse(Socket socket, Engine engine, @Nullable SSLContext tls) {
        try (socket) {
            Peer peer = new Peer(socket, tls);
            switch (engine) {
                case POSTGRESQL -> new PostgresStandIn(peer).serve();
                case MYSQL, MARIADB -> new MySqlStandIn(peer, engine).serve();
                case REDIS -> RedisStandIn.serve(peer);
                case MONGODB -> new MongoStandIn(peer).serve();
                case ELASTICSEARCH -> SearchStandIn.serve(peer);
                case SQLITE, DB2 -> throw new IllegalArgumentException(engine + " has no stand-in.");
            }
        } catch (IOException _) {
            // The driver has hung up, which is how every conversation ends.
        }
    }
}
