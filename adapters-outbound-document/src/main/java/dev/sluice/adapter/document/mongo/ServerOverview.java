package dev.sluice.adapter.document.mongo;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.Map;
import java.util.TreeMap;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/** The server's version and role, and the size of each database. */
final class ServerOverview {
    private ServerOverview() {}

    static Catalog.Overview of(MongoExchange exchange, @Nullable String database) {
        Map<String, Value.Obj> databases = new TreeMap<>();
        Long size = null;
        for (BsonDocument listed : new CollectionInfo(exchange).databases(false)) {
            String name = listed.getString("name").getValue();
            Long bytes = CollectionInfo.number(listed, "sizeOnDisk");
            databases.put(name, new Fields().put("bytes", bytes).build());
            size = name.equals(database) ? bytes : size;
        }
        BsonDocument hello = exchange.hello();
        String deployment =
                hello.containsKey("setName") ? "replica set" : hello.containsKey("msg") ? "sharded" : "standalone";
        return new Catalog.Overview(
                new Fields()
                        .put("version", exchange.version())
                        .put("deployment", deployment)
                        .put(
                                "replica",
                                hello.getBoolean("secondary", BsonBoolean.FALSE).getValue())
                        .put("bytes", size)
                        .build(),
                databases);
    }
}
