package dev.sluice.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import org.bson.BsonDocument;
import org.testcontainers.containers.GenericContainer;

/** A standalone MongoDB that asks for no login. A command is a database command as Extended JSON. */
final class MongoRecipe implements Recipe {
    @Override
    public void start(LocalServer local, List<String> arguments) {
        local.start(
                Programs.find("mongod"),
                "--dbpath",
                local.folder(),
                "--bind_ip",
                "127.0.0.1",
                "--port",
                local.port(),
                "--nounixsocket",
                "--wiredTigerCacheSizeGB",
                "0.25",
                "--setParameter",
                "diagnosticDataCollectionEnabled=false",
                arguments);
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        GenericContainer<?> container = new GenericContainer<>("mongo:8");
        return Optional.of(container.withExposedPorts(27017));
    }

    /** It listens only once it is ready, and its arguments may demand TLS, so the open port is the test. */
    @Override
    public void ping(Server server) {
        Unchecked.run(() -> new Socket(server.host(), server.port()).close());
    }

    @Override
    public String create(Server server, int number) {
        return "test" + number;
    }

    @Override
    public String url(String address, String database) {
        return "mongodb://" + address + "/" + database;
    }

    @Override
    public String execute(Server server, String database, List<String> commands) {
        try (MongoClient client = MongoClients.create(url(server.address(), "?directConnection=true"))) {
            String reply = "";
            for (String command : commands) {
                BsonDocument result =
                        client.getDatabase(database).runCommand(BsonDocument.parse(command), BsonDocument.class);
                reply = result.toJson();
                if (result.containsKey("writeErrors")) {
                    throw new IllegalStateException(reply);
                }
            }
            return reply;
        }
    }
}
