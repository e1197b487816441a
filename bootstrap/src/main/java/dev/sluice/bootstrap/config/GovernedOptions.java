package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.bootstrap.config.url.UrlOptions;
import dev.sluice.domain.connection.Endpoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The options that providers and frameworks put in a URL for what Sluice decides itself. Where an engine's adapter does
 * not apply one, it is set aside. An option belongs here only if dropping it cannot weaken TLS or change which server,
 * account or data a call reaches.
 */
final class GovernedOptions {
    private static final String ANY = ".*";
    private static final String OFF = "false|0|no|off";

    /** @param names separated by spaces */
    private record Governed(String names, String values, String reason) {
        boolean covers(String name, String value) {
            return List.of(UrlOptions.fold(names).split(" ")).contains(UrlOptions.fold(name))
                    && Pattern.compile(values, Pattern.CASE_INSENSITIVE)
                            .matcher(value)
                            .matches();
        }
    }

    private static final List<Governed> ALL = List.of(
            new Governed(
                    "maxPoolSize minPoolSize poolSize pool pooling connection_limit max_connections maxConnecting"
                            + " max_overflow pool_max_conns pool_min_conns waitQueueMultiple waitForConnections queueLimit",
                    ANY,
                    "limits.max_connections sizes the pool"),
            new Governed(
                    "timeout timeoutMS socketTimeout socketTimeoutMS statement_timeout query_timeout command_timeout"
                            + " readTimeout writeTimeout request_timeout pool_timeout waitQueueTimeoutMS busy_timeout",
                    ANY,
                    "limits.timeout_ms bounds each call"),
            new Governed(
                    "connectTimeout connectTimeoutMS serverSelectionTimeoutMS serverSelectionTryOnce"
                            + " socket_connect_timeout dial_timeout",
                    ANY,
                    "limits.connect_timeout_ms bounds connecting"),
            new Governed(
                    "retryWrites retryReads retry_on_timeout max_retries maxRetriesPerRequest autoReconnect reconnect"
                            + " maxReconnects failOverReadOnly abortConnect",
                    ANY,
                    "Sluice repeats a read once, and never a write"),
            new Governed(
                    "keepalive keepalives keepalives_idle keepalives_interval keepalives_count tcpKeepAlive"
                            + " socket_keepalive tcp_user_timeout health_check_interval idle_timeout maxIdleTimeMS"
                            + " max_lifetime max_connection_lifetime max_idle_connection_lifetime conn_max_age"
                            + " pool_recycle pool_pre_ping pool_max_conn_lifetime pool_max_conn_idle_time",
                    ANY,
                    "Sluice checks and closes idle links itself"),
            new Governed(
                    "pgbouncer prepareThreshold prepare prepared_statements statement_cache_size"
                            + " prepared_statement_cache_size default_query_exec_mode binary_parameters"
                            + " useServerPrepStmts cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit"
                            + " rewriteBatchedStatements reWriteBatchedInserts interpolateParams useCursorFetch"
                            + " defaultRowFetchSize",
                    ANY,
                    "Sluice chooses how statements are sent"),
            new Governed(
                    "allowMultiQueries multiStatements multipleStatements allowLoadLocalInfile allowLocalInfile"
                            + " local_infile createDatabaseIfNotExist",
                    ANY,
                    "it stays off, since it would get past the guard"),
            new Governed(
                    "tinyInt1isBit useUnicode decode_responses uuidRepresentation dateStrings supportBigNumbers"
                            + " bigNumberStrings decimalNumbers useJDBCCompliantTimezoneShift",
                    ANY,
                    "Sluice shows values as they are stored"),
            new Governed(
                    "charset encoding characterEncoding client_encoding",
                    "utf-?8(mb4)?|unicode",
                    "text is always UTF-8"),
            new Governed("cache", "shared|private", "each of Sluice's links has a cache of its own"),
            new Governed("readOnly", OFF, "access decides what a call may do"),
            new Governed("appName application_name client_name", ANY, "Sluice gives its own name"),
            new Governed(
                    "compressors zlibCompressionLevel compress useCompression sslcompression protocol family",
                    "snappy.*|zstd.*|zlib.*|true|false|-?\\d",
                    "Sluice chooses the transport"),
            new Governed(
                    "allowCleartextPasswords enable_cleartext_plugin",
                    "true|1",
                    "a server that asks for the password as clear text gets it over TLS, and only so"),
            new Governed("authMechanism", "default", "the mechanism is negotiated"),
            new Governed("gssencmode", "prefer", "Sluice has no Kerberos"),
            new Governed("sslsni", "1", "TLS always names the host"),
            new Governed(
                    "enabledTLSProtocols enabledSslProtocolSuites tlsVersions ssl_min_protocol_version",
                    ".*TLSv1\\.2.*",
                    "TLS is always 1.2 or later"),
            new Governed(
                    "supa workaround uselibpqcompat serverVersion useNewUrlParser useUnifiedTopology pool_mode"
                            + " check_same_thread nullCatalogMeansCurrent",
                    ANY,
                    "it is a message to another program"));

    /** An endpoint without the options that were set aside, and a line about each. */
    record Sorted(Endpoint endpoint, List<String> setAside) {}

    private GovernedOptions() {}

    static Sorted setAside(Endpoint endpoint, EnginePlugin plugin) {
        Map<String, String> kept = new LinkedHashMap<>();
        List<String> lines = new ArrayList<>();
        endpoint.options()
                .forEach((name, value) -> ALL.stream()
                        .filter(governed -> governed.covers(name, value) && !applies(plugin, endpoint, name, value))
                        .findFirst()
                        .ifPresentOrElse(
                                governed -> lines.add(
                                        "The URL option " + name + " is set aside: " + governed.reason() + "."),
                                () -> kept.put(name, value)));
        return new Sorted(endpoint.withOptions(Collections.unmodifiableMap(kept)), List.copyOf(lines));
    }

    private static boolean applies(EnginePlugin plugin, Endpoint endpoint, String name, String value) {
        return plugin.mistakesIn(endpoint.withOptions(Map.of(name, value)))
                .equals(plugin.mistakesIn(endpoint.withOptions(Map.of())));
    }
}
