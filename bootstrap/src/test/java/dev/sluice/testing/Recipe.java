package dev.sluice.testing;

import java.util.List;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;

/** How to run one product, and how to talk to it as its administrator. */
interface Recipe {
    void start(LocalServer local, List<String> arguments);

    /** The product as a container with one exposed port, not yet started. */
    Optional<GenericContainer<?>> container();

    /** Fails until the server takes commands. */
    void ping(Server server);

    /** Makes the numbered database, and returns its name. */
    String create(Server server, int number);

    /** The URL that Sluice is given, without a password. */
    String url(String address, String database);

    /** Runs the commands in one session, and returns the last one's reply. */
    String execute(Server server, String database, List<String> commands);

    default boolean needsPassword() {
        return false;
    }
}
