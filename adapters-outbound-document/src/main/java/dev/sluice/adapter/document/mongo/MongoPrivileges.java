package dev.sluice.adapter.document.mongo;

import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Optional;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** What the server says that the account holds, each as a resource and its actions. */
record MongoPrivileges(List<BsonDocument> all) {
    /** Empty when nobody is logged in. */
    static Optional<MongoPrivileges> of(MongoExchange exchange) {
        BsonDocument status = exchange.command(
                        "admin",
                        new BsonDocument("connectionStatus", new BsonInt32(1))
                                .append("showPrivileges", BsonBoolean.TRUE))
                .getDocument("authInfo");
        return status.getArray("authenticatedUsers").isEmpty()
                ? Optional.empty()
                : Optional.of(new MongoPrivileges(status.getArray("authenticatedUserPrivileges").stream()
                        .map(BsonValue::asDocument)
                        .toList()));
    }

    boolean allow(String action, TableName collection) {
        return all.stream().anyMatch(privilege -> {
            BsonDocument resource = privilege.getDocument("resource");
            boolean covers = resource.containsKey("anyResource")
                    || (names(resource.get("db"), collection.schema())
                            && names(resource.get("collection"), collection.name()));
            BsonArray actions = privilege.getArray("actions");
            return covers
                    && (actions.contains(new BsonString(action)) || actions.contains(new BsonString("anyAction")));
        });
    }

    /** The empty name stands for any. */
    private static boolean names(@Nullable BsonValue part, @Nullable String name) {
        return part instanceof BsonString text
                && (text.getValue().isEmpty() || text.getValue().equals(name));
    }
}
