package dev.sluice.adapter.document.mongo;

import com.mongodb.MongoCommandException;
import com.mongodb.MongoNotPrimaryException;
import dev.sluice.adapter.common.account.HeldPrivileges;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionContext;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.jspecify.annotations.Nullable;

/** What the account may do. MongoDB has no read-only mode, so this is the only layer below the guard. */
final class MongoAccount {
    private static final String PROBED = "sluice_verify_no_such_collection";

    /** Actions of the built-in read role, and others that show no document and change nothing. */
    private static final Set<String> HARMLESS = Set.of(
            "changeStream",
            "collStats",
            "indexStats",
            "dbHash",
            "dbStats",
            "killCursors",
            "listDatabases",
            "listSearchIndexes",
            "planCacheRead",
            "performRawDataOperations");

    private static final List<String> TO_KILL_OPS = List.of("inprog", "killop");

    private final MongoExchange exchange;
    private final ConnectionSpec connection;
    private final List<String> databases;
    private final Json json;

    MongoAccount(MongoExchange exchange, ConnectionSpec connection, @Nullable String database, Json json) {
        this.json = json;
        this.exchange = exchange;
        this.connection = connection;
        this.databases = connection.tables().schemas().isEmpty()
                ? Optional.ofNullable(database).stream().toList()
                : connection.tables().schemas();
    }

    AccountReport examine() {
        Optional<List<BsonDocument>> privileges = privileges();
        if (privileges.isEmpty()) {
            boolean open = CollectionInfo.ifAuthorized(
                            () -> new CollectionInfo(exchange).summary(new TableName(home(), PROBED)))
                    .isPresent();
            return new AccountReport(
                            exchange.version(),
                            open ? EnumSet.complementOf(EnumSet.of(Permission.CALL)) : Set.of(),
                            open ? List.of("everything: the server asks for no login") : List.of(),
                            grants())
                    .over(tls());
        }
        return held(privileges.get()).report(exchange.version(), grants()).over(tls());
    }

    /** The server checks the account before it finds that each of these has nothing to work on. */
    List<WriteProbe> probe() {
        HeldPrivileges held = held(privileges().orElse(List.of()));
        return List.of(
                probe(
                        "insert an invalid document",
                        "{insert: '%s', documents: [{_id: []}]}",
                        held.holds(Permission.INSERT)),
                probe(
                        "update no document",
                        "{update: '%s', updates: [{q: {_id: {$in: []}}, u: {$set: {a: 1}}}]}",
                        held.holds(Permission.UPDATE)),
                probe(
                        "delete no document",
                        "{delete: '%s', deletes: [{q: {_id: {$in: []}}, limit: 1}]}",
                        held.holds(Permission.DELETE)),
                probe(
                        "drop an index that does not exist",
                        "{dropIndexes: '%s', index: 'sluice_verify'}",
                        held.holds(Permission.DDL)));
    }

    private WriteProbe probe(String attempt, String command, boolean heldSomewhere) {
        exchange.usePrimary();
        try {
            var _ = exchange.command(home(), BsonDocument.parse(command.formatted(PROBED)));
        } catch (MongoNotPrimaryException secondary) {
            return new WriteProbe(
                    attempt,
                    WriteProbe.Layer.ENGINE,
                    "The server is a secondary, and takes no writes while it is one.");
        } catch (MongoCommandException error) {
            if (error.getErrorCode() == MongoErrors.UNAUTHORIZED) {
                return heldSomewhere
                        ? new WriteProbe(
                                attempt,
                                WriteProbe.Layer.NOTHING,
                                "The account may do this to other collections. Only the guard stops it there.")
                        : new WriteProbe(attempt, WriteProbe.Layer.ACCOUNT, "Unauthorized");
            }
            if (error.getErrorCode() != MongoErrors.NAMESPACE_NOT_FOUND) {
                throw error;
            }
        }
        return new WriteProbe(
                attempt,
                WriteProbe.Layer.NOTHING,
                "MongoDB has no read-only mode, and the account may do this. Only the guard stops it.");
    }

    private static List<String> actionsFor(Permission permission) {
        return switch (permission) {
            case READ -> List.of("find", "listCollections", "listIndexes", "collStats");
            case INSERT -> List.of("insert");
            case UPDATE -> List.of("update");
            case DELETE -> List.of("remove");
            case DDL -> List.of("createCollection", "dropCollection", "createIndex", "dropIndex");
            // What maintain needs is granted on the cluster, and not on a database.
            case CALL, MAINTAIN -> List.of();
        };
    }

    private HeldPrivileges held(List<BsonDocument> privileges) {
        HeldPrivileges held = new HeldPrivileges(connection);
        Map<String, Set<String>> excess = new TreeMap<>();
        for (BsonDocument privilege : privileges) {
            BsonDocument resource = privilege.getDocument("resource");
            // The built-in roles repeat each grant for system.js, which Sluice never opens.
            boolean repeated = new BsonString("system.js").equals(resource.get("collection"));
            for (BsonValue granted : privilege.getArray("actions")) {
                String action = granted.asString().getValue();
                held.hold(givenBy(action));
                boolean needed = (isCovered(resource)
                                && actionsFor(accessOn(resource)).contains(action))
                        || (TO_KILL_OPS.contains(action) && connection.access().contains(Permission.MAINTAIN));
                if (!needed && !repeated && !HARMLESS.contains(action)) {
                    excess.computeIfAbsent(label(resource), _ -> new TreeSet<>())
                            .add(action);
                }
            }
        }
        excess.forEach((resource, actions) -> held.addPower(String.join(", ", actions) + " on " + resource));
        return held;
    }

    private static Set<Permission> givenBy(String action) {
        return Stream.of(Permission.values())
                .filter(permission -> (permission == Permission.MAINTAIN ? List.of("killop") : actionsFor(permission))
                        .stream().anyMatch(needed -> needed.equals(action) || action.equals("anyAction")))
                .collect(Collectors.toSet());
    }

    /** Empty when nobody is logged in. */
    private Optional<List<BsonDocument>> privileges() {
        return MongoPrivileges.of(exchange).map(MongoPrivileges::all);
    }

    private boolean isCovered(BsonDocument resource) {
        return resource.get("db") instanceof BsonString database
                && (connection.tables().schemas().isEmpty() || databases.contains(database.getValue()));
    }

    private static String label(BsonDocument resource) {
        if (!(resource.get("db") instanceof BsonString database)) {
            return resource.containsKey("cluster") ? "the cluster" : "any resource";
        }
        String collection = resource.getString("collection", new BsonString("")).getValue();
        return (database.getValue().isEmpty() ? "*" : database.getValue()) + "."
                + (collection.isEmpty() ? "*" : collection);
    }

    /** A privilege on a whole database may give only what no entry of {@code table_access} takes away. */
    private Set<Permission> accessOn(BsonDocument resource) {
        String collection = resource.getString("collection", new BsonString("")).getValue();
        return collection.isEmpty()
                ? connection.access().stream()
                        .filter(permission -> connection.tables().access().leavesEverywhere(Set.of(permission)))
                        .collect(Collectors.toSet())
                : connection.accessOn(TableName.of(collection));
    }

    private static List<String> actionsFor(Set<Permission> access) {
        return access.stream()
                .sorted()
                .flatMap(permission -> actionsFor(permission).stream())
                .toList();
    }

    private static BsonDocument resource(String database, String collection) {
        return new BsonDocument("db", new BsonString(database)).append("collection", new BsonString(collection));
    }

    /** Each database, and then the collections that allow more than it does. A role takes no patterns. */
    private List<BsonDocument> resources() {
        List<BsonDocument> resources = new ArrayList<>();
        (databases.isEmpty() ? List.of("") : databases).forEach(database -> resources.add(resource(database, "")));
        TableRules rules = connection.tables();
        if (rules.restrictsTables() || rules.access().narrowsAnything()) {
            Set<Permission> everywhere = rules.restrictsTables() ? Set.of() : accessOn(resources.getFirst());
            MongoCatalog catalog = new MongoCatalog(exchange, home(), databases, Masking.OFF, json);
            List<Catalog.TableSummary> listed = catalog.tablesWithoutEstimates();
            CatalogFacts views = catalog.facts(listed.stream()
                    .filter(table -> table.kind().equals("view"))
                    .map(Catalog.TableSummary::name)
                    .collect(Collectors.toSet()));
            listed.stream()
                    .map(Catalog.TableSummary::name)
                    .filter(name -> views.isOpen(name, rules, null) && !everywhere.equals(connection.accessOn(name)))
                    .forEach(name ->
                            resources.add(resource(Objects.requireNonNullElse(name.schema(), home()), name.name())));
        }
        return resources;
    }

    /** For mongosh. Values are written as JSON, so a database's name stays a string. */
    private List<String> grants() {
        BsonArray privileges = new BsonArray();
        for (BsonDocument resource : resources()) {
            // Where some collections are closed, the database as a whole may only be listed, which shows its views'
            // pipelines.
            boolean onlyListed = connection.tables().restrictsTables()
                    && resource.getString("collection").getValue().isEmpty();
            BsonArray actions = new BsonArray((onlyListed ? List.of("listCollections") : actionsFor(accessOn(resource)))
                    .stream().map(BsonString::new).toList());
            privileges.add(new BsonDocument("resource", resource).append("actions", actions));
        }
        if (connection.access().contains(Permission.MAINTAIN)) {
            privileges.add(new BsonDocument("resource", new BsonDocument("cluster", BsonBoolean.TRUE))
                    .append(
                            "actions",
                            new BsonArray(
                                    TO_KILL_OPS.stream().map(BsonString::new).toList())));
        }
        BsonDocument role = new BsonDocument("role", new BsonString("sluice"))
                .append("privileges", privileges)
                .append("roles", new BsonArray());
        return List.of(
                "db.getSiblingDB(\"admin\").createRole(" + role.toJson() + ")",
                "db.getSiblingDB(\"admin\").createUser({\"user\": \"sluice\", \"pwd\": passwordPrompt(),"
                        + " \"roles\": [\"sluice\"]})");
    }

    private String home() {
        return databases.isEmpty() ? "test" : databases.getFirst();
    }

    /** The driver does not show its sockets, but the context remembers their sessions. */
    private @Nullable String tls() {
        SSLContext context = exchange.dialed.tls();
        if (context == null) {
            return null;
        }
        SSLSessionContext sessions = context.getClientSessionContext();
        return Collections.list(sessions.getIds()).stream()
                .map(sessions::getSession)
                .filter(Objects::nonNull)
                .map(SSLSession::getProtocol)
                .findFirst()
                .orElse("TLS");
    }
}
