package dev.sluice.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A running server, in a container or as a local program. */
public final class Server implements AutoCloseable {
    /** The administrator of every SQL server. Db2 allows eight characters. */
    public static final String USER = "dbadmin1";

    public static final String PASSWORD = "Planted-pw-7391";

    /** Shared by all servers, because PgBouncer and PostgreSQL hold the same databases. */
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final Recipe recipe;
    private final String host;
    private final int port;
    private final @Nullable LocalServer local;

    private Server(Recipe recipe, String host, int port, @Nullable LocalServer local) {
        this.recipe = recipe;
        this.host = host;
        this.port = port;
        this.local = local;
        awaitReady();
    }

    static Server shared(Recipe recipe) {
        Optional<GenericContainer<?>> container = dockerAnswers() ? recipe.container() : Optional.empty();
        return container.map(made -> inContainer(recipe, made)).orElseGet(() -> local(recipe, List.of()));
    }

    static Server local(Recipe recipe, List<String> arguments) {
        LocalServer local = new LocalServer();
        recipe.start(local, arguments);
        return new Server(recipe, "127.0.0.1", local.port(), local);
    }

    /** A local MySQL 5.7 of the caller's own. It is no {@link Backend}, as it lacks much of the SQL that tests share. */
    public static Server mysql57() {
        return local(MySqlRecipe.MYSQL_5_7, List.of());
    }

    public String host() {
        return host;
    }

    public int port() {
        return port;
    }

    public String address() {
        return host + ":" + port;
    }

    public Database newDatabase() {
        return database(recipe.create(this, DATABASES.incrementAndGet()));
    }

    /** One that exists already, such as MongoDB's {@code admin}. */
    public Database database(String name) {
        return new Database(this, name, address());
    }

    /** The program's folder, process id and output. A shared server may be a container, and then has none. */
    public LocalServer local() {
        return Objects.requireNonNull(local, "This server is a container; use Backend.start for a local one");
    }

    public void kill() {
        local().kill();
    }

    /** Starts it again on the same port and data. */
    public void restart() {
        local().restart();
        awaitReady();
    }

    @Override
    public void close() {
        local().close();
    }

    Recipe recipe() {
        return recipe;
    }

    private void awaitReady() {
        Await.until("the server to take commands", Duration.ofMinutes(3), () -> {
            recipe.ping(this);
            return true;
        });
    }

    private static Server inContainer(Recipe recipe, GenericContainer<?> container) {
        Scratch.closeAtExit(container);
        container.withStartupTimeout(Duration.ofMinutes(15)).start();
        return new Server(recipe, container.getHost(), container.getFirstMappedPort(), null);
    }

    /** Testcontainers takes seconds to conclude that there is no engine, so it is asked only if there may be one. */
    private static boolean dockerAnswers() {
        boolean plausible = System.getenv("DOCKER_HOST") != null
                || Files.exists(Path.of("/var/run/docker.sock"))
                || Files.exists(Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"));
        return plausible
                && !"false".equals(System.getenv("SLUICE_TEST_CONTAINERS"))
                && DockerClientFactory.instance().isDockerAvailable();
    }
}
