package dev.sluice.adapter.redis;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.NOTICE;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The health checks of a server, or of each master of a cluster. */
final class RedisChecks {
    private static final String INFO = "+info in the account's ACL";
    private static final String CLIENTS = "+client|list in the account's ACL";
    private static final String SLOW_LOG = "+slowlog|get in the account's ACL, and a slow log that is on";

    private final RedisReports reports;
    private final KeySample sample;

    RedisChecks(RedisSession session, ConnectionSpec connection) {
        this.reports = new RedisReports(session, connection);
        this.sample = new KeySample(session, connection);
    }

    List<Check> all() {
        return Stream.of(server(), activity(), slow(), space())
                .flatMap(List::stream)
                .toList();
    }

    private List<Check> server() {
        return List.of(
                // A cache that may evict any key is meant to be full.
                Check.of("memory")
                        .by("used_percent")
                        .from(85, WARNING)
                        .from(98, CRITICAL)
                        .why("At maxmemory, this eviction policy can turn writes away.")
                        .fix("Raise maxmemory, or delete keys. The topic space shows what takes the room.")
                        .needs(INFO)
                        .measures(() -> reports.info(info ->
                                text(info, "maxmemory_policy").startsWith("allkeys")
                                        ? Stream.empty()
                                        : Stream.of(Check.share(
                                                count(info, "used_memory") - count(info, "mem_not_counted_for_evict"),
                                                count(info, "maxmemory"))))),
                Check.of("eviction")
                        .by("evicted_keys")
                        .from(1, NOTICE)
                        .why(
                                "Keys were dropped for lack of memory. For a cache that means misses, and for anything else loss.")
                        .fix("Raise maxmemory, or give keys shorter lives.")
                        .needs(INFO)
                        .measures(() -> reports.info(info ->
                                Stream.of(only(info, "evicted_keys", "maxmemory_policy", "uptime_in_seconds")))),
                Check.of("connections")
                        .by("used_percent")
                        .from(80, WARNING)
                        .from(95, CRITICAL)
                        .why("At the limit, new clients are turned away.")
                        .fix("Shrink the applications' pools, or raise maxclients.")
                        .needs(INFO + ", and Redis 6.2")
                        .measures(() -> reports.info(info -> Stream.of(connections(info)))),
                Check.of("replication_stopped")
                        .always(CRITICAL)
                        .why("This replica has no link to its master, so its data grows ever older.")
                        .fix("Check the master, the network and masterauth. The replica's log gives the cause.")
                        .needs(INFO)
                        .measures(() -> reports.info(
                                info -> text(info, "master_link_status").equals("down")
                                        ? Stream.of(only(info, "master_link_status", "master_sync_in_progress"))
                                        : Stream.empty())),
                Check.of("replication_lag")
                        .by("seconds_silent")
                        .from(10, WARNING)
                        .why("The replica has not confirmed the latest writes, and a failover would lose them.")
                        .fix("Look at the replica's load and network.")
                        .needs(INFO)
                        .measures(() -> reports.info(RedisReports::replicas)),
                Check.of("persistence")
                        .always(CRITICAL)
                        .why(
                                "Saving to disk fails. A restart would lose data, and by default writes are refused meanwhile.")
                        .fix("Check the disk's space and the folder's permissions. The server's log gives the cause.")
                        .needs(INFO)
                        .measures(() -> reports.info(info -> Stream.of(
                                        "rdb_last_bgsave_status", "aof_last_write_status", "aof_last_bgrewrite_status")
                                .filter(status -> text(info, status).equals("err"))
                                .map(status -> only(info, status, "rdb_changes_since_last_save")))));
    }

    private List<Check> activity() {
        return List.of(
                Check.of("client_backlog", Topic.ACTIVITY)
                        .by("unread_bytes")
                        .from(16 << 20, WARNING)
                        .why("This client does not read its replies, and they take the memory that keys need.")
                        .needs(CLIENTS)
                        .measures(() -> reports.clients(_ -> true)),
                // Workers wait on BLPOP all day, so a blocked client is no finding.
                Check.of("blocked_clients", Topic.ACTIVITY)
                        .by("idle_seconds")
                        .needs(CLIENTS)
                        .measures(() -> reports.clients(ListedClient::isBlocked)),
                Check.of("clients", Topic.ACTIVITY)
                        .by("memory_bytes")
                        .needs(CLIENTS)
                        .measures(() -> reports.clients(client -> !client.isBlocked())));
    }

    private List<Check> slow() {
        return List.of(
                Check.of("slow_command", Topic.SLOW)
                        .by("longest_ms")
                        .from(100, WARNING)
                        .why("Redis runs one command at a time, so in the last hour every client waited this long.")
                        .fix("Read large values in parts, use SCAN for KEYS, and UNLINK for DEL.")
                        .needs(SLOW_LOG)
                        .seesAllIf(() -> !reports.isOff("slowlog-log-slower-than", "-1"))
                        .measures(() -> reports.slowLog(Duration.ofHours(1))),
                Check.of("slow_log", Topic.SLOW)
                        .by("total_ms")
                        .needs(SLOW_LOG)
                        .measures(() -> reports.slowLog(Duration.ofDays(365))),
                Check.of("latency", Topic.SLOW)
                        .by("longest_ms")
                        .needs("+latency|latest in the account's ACL, and a latency-monitor-threshold above 0")
                        .seesAllIf(() -> !reports.isOff("latency-monitor-threshold", "0"))
                        .measures(reports::latency));
    }

    private List<Check> space() {
        return List.of(Check.of("key_patterns", Topic.SPACE)
                .by("estimated_bytes")
                .needs("+scan +dbsize +memory|usage in the account's ACL")
                .measures(sample::byPattern));
    }

    private static Value.Obj connections(Value.Obj info) {
        if (info.get("maxclients") == null) {
            throw Code.DATABASE_ERROR.refusal("INFO does not give maxclients.");
        }
        return Check.share(count(info, "connected_clients"), count(info, "maxclients"));
    }

    private static String text(Value.Obj info, String name) {
        return Objects.requireNonNullElse(Trees.text(info, name), "");
    }

    private static long count(Value.Obj info, String name) {
        return (long) Trees.number(info, name);
    }

    private static Value.Obj only(Value.Obj info, String... names) {
        Fields chosen = new Fields();
        Stream.of(names).forEach(name -> chosen.put(name, info.get(name)));
        return chosen.build();
    }
}
