package dev.sluice.adapter.document.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.ServerAddress;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ClusterConnectionMode;
import com.mongodb.connection.ClusterDescription;
import com.mongodb.connection.ServerDescription;
import com.mongodb.connection.ServerMonitoringMode;
import com.mongodb.event.ClusterDescriptionChangedEvent;
import com.mongodb.event.ClusterListener;
import dev.sluice.adapter.common.link.Dialer;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.secret.Secret;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.codecs.BsonValueCodecProvider;
import org.bson.codecs.configuration.CodecRegistries;
import org.jspecify.annotations.Nullable;

/** Makes a client that has reached a server and logged in, or says why it cannot. */
final class ClientOpener {
    private static final long IDLE_MILLIS = 60_000;
    private static final long RECHECK_MILLIS = 100;

    /** A client, with its TLS context if it has one. */
    record Dialed(
            MongoClient client,
            Route route,
            MongoClientSettings settings,
            @Nullable SSLContext tls) {
        boolean answersWithin(int millis) {
            try {
                ping(client.getDatabase("admin").withTimeout(millis, MILLISECONDS));
                return true;
            } catch (MongoException silent) {
                return false;
            }
        }

        private void ping(MongoDatabase admin) {
            admin.runCommand(
                    new BsonDocument("ping", new BsonInt32(1)), settings.getReadPreference(), BsonDocument.class);
        }
    }

    private final Endpoint endpoint;
    private final Limits limits;
    private final Password password;
    private final Dialer dialer;

    ClientOpener(ConnectionSpec connection, Password password) {
        this.endpoint = connection.endpoint();
        this.limits = connection.limits();
        this.password = password;
        // The driver tries the hosts itself, so only the TLS modes are left to try.
        this.dialer = Dialer.inOrder(
                Route.to(connection, endpoint.hosts().getFirst(), ServerAddress.defaultPort())
                        .onAndOff(),
                password);
    }

    long idleMillis() {
        String configured = MongoUrlOptions.get(endpoint, "maxIdleTimeMS");
        return configured == null ? IDLE_MILLIS : Long.parseLong(configured);
    }

    Dialed open() throws InterruptedException {
        return dialer.dial(this::logIn);
    }

    void close() {
        dialer.close();
    }

    private Dialed logIn(Route route) throws InterruptedException {
        SSLContext tls = route.isEncrypted() ? new TlsMaterial(route.tls()).context() : null;
        CountDownLatch settled = new CountDownLatch(1);
        MongoClientSettings settings = settings(route, tls, new ClusterListener() {
            @Override
            public void clusterDescriptionChanged(ClusterDescriptionChangedEvent event) {
                if (isSettled(event.getNewDescription())) {
                    settled.countDown();
                }
            }
        });
        MongoClient client = MongoClients.create(settings);
        try {
            // The driver would go on trying a closed port until its timeout.
            var _ = settled.await(limits.connectTimeoutMs(), MILLISECONDS);
            ClusterDescription cluster = client.getClusterDescription();
            if (cluster.getServerDescriptions().stream().noneMatch(ServerDescription::isOk)) {
                throw MongoErrors.unreachable(cluster);
            }
            if (route.tunnel() != null) {
                requireOneServer(cluster.getServerDescriptions().getFirst());
            }
            Dialed dialed = new Dialed(client, route, settings, tls);
            dialed.ping(client.getDatabase("admin"));
            return dialed;
        } catch (MongoSecurityException rejected) {
            client.close();
            throw MongoErrors.loginFailed(rejected);
        } catch (InterruptedException | RuntimeException failure) {
            client.close();
            throw failure;
        }
    }

    /** After a failover the one member in reach would be a secondary, with old data. So a person has to choose that. */
    private void requireOneServer(ServerDescription server) {
        if (server.isReplicaSetMember()
                && !"true".equalsIgnoreCase(MongoUrlOptions.get(endpoint, "directConnection"))) {
            throw Code.UNAVAILABLE.refusal("An SSH tunnel leads to one address, and this server is one of a replica"
                    + " set. To use this member alone, with no failover, add directConnection=true to the URL.");
        }
    }

    private static boolean isSettled(ClusterDescription cluster) {
        List<ServerDescription> servers = cluster.getServerDescriptions();
        return cluster.getSrvResolutionException() != null
                || servers.stream().anyMatch(ServerDescription::isOk)
                || (!servers.isEmpty() && servers.stream().allMatch(server -> server.getException() != null));
    }

    private MongoClientSettings settings(Route route, @Nullable SSLContext tls, ClusterListener listener) {
        MongoClientSettings.Builder builder = MongoClientSettings.builder()
                .applicationName("sluice")
                .applyConnectionString(connectionString())
                .codecRegistry(CodecRegistries.fromProviders(new BsonValueCodecProvider()))
                .retryReads(false)
                .retryWrites(false)
                .maxAdaptiveRetries(0)
                .applyToClusterSettings(
                        cluster -> cluster.serverSelectionTimeout(limits.connectTimeoutMs(), MILLISECONDS)
                                .addClusterListener(listener))
                .applyToSocketSettings(socket -> socket.connectTimeout(limits.connectTimeoutMs(), MILLISECONDS))
                .applyToConnectionPoolSettings(
                        pool -> pool.maxSize(limits.maxConnections()).maxConnectionIdleTime(idleMillis(), MILLISECONDS))
                // Streaming would hold a second monitoring connection to each server.
                .applyToServerSettings(server -> server.serverMonitoringMode(ServerMonitoringMode.POLL)
                        .minHeartbeatFrequency(RECHECK_MILLIS, MILLISECONDS))
                .applyToSslSettings(ssl -> ssl.enabled(tls != null));
        if (tls != null) {
            builder.applyToSslSettings(ssl ->
                    ssl.context(tls).invalidHostNameAllowed(endpoint.tls().mode() != Tls.Mode.VERIFY_FULL));
        }
        if (route.hostaddr() != null || route.tunnel() != null) {
            // The other members' addresses lie beyond the tunnel.
            builder.applyToClusterSettings(cluster -> cluster.mode(ClusterConnectionMode.SINGLE)
                            .hosts(List.of(new ServerAddress(route.host(), route.dialledPort()))))
                    .inetAddressResolver(host -> List.of(InetAddress.getByAddress(
                            host, InetAddress.getByName(route.address()).getAddress())));
        }
        return builder.build();
    }

    /** The driver's own parser knows how the options combine, and reads the TXT record of a {@code +srv} name. */
    private ConnectionString connectionString() {
        StringBuilder url = new StringBuilder(endpoint.srv() ? "mongodb+srv://" : "mongodb://");
        String user = endpoint.user();
        if (user != null) {
            Secret secret = password.get();
            boolean byCertificate = "MONGODB-X509".equals(MongoUrlOptions.get(endpoint, "authMechanism"));
            if (secret == null && !byCertificate) {
                throw Code.UNAVAILABLE.refusal(
                        "The connection names a user but has no password. A person must add one.");
            }
            url.append(encode(user))
                    .append(secret == null ? "" : ":" + encode(secret.reveal()))
                    .append('@');
        }
        url.append(endpoint.hosts().stream()
                .map(host -> Route.inUrl(host.name()) + (host.port() == null ? "" : ":" + host.port()))
                .collect(Collectors.joining(",")));
        url.append('/').append(encode(endpoint.database()));
        StringJoiner options = new StringJoiner("&", "?", "").setEmptyValue("");
        endpoint.options().forEach((name, value) -> options.add(name + "=" + encode(value)));
        try {
            return new ConnectionString(url.toString() + options);
        } catch (IllegalArgumentException quotesTheUrl) {
            throw Code.UNAVAILABLE.refusal("The driver rejects this combination of URL options: "
                    + String.join(", ", endpoint.options().keySet()) + ". A person must correct the URL.");
        } catch (MongoException noRecord) {
            throw MongoErrors.noSrvRecord();
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
