package dev.sluice.adapter.document.mongo;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.NOTICE;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.application.health.BlockingTree;
import dev.sluice.application.health.DuplicateIndexes;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import java.util.List;
import java.util.stream.Stream;

/** The health checks of a deployment, as the member that the connection reads from sees it. */
final class MongoChecks {
    private static final String MONITOR = "the role clusterMonitor";
    private static final String PROFILER = MONITOR + ", and the profiler on, as by db.setProfilingLevel(1)";

    private final MongoReports reports;
    private final OperationReports operations;
    private final CollectionReports collections;

    MongoChecks(MongoReports reports, OperationReports operations, CollectionReports collections) {
        this.reports = reports;
        this.operations = operations;
        this.collections = collections;
    }

    List<Check> all() {
        return Stream.of(activity(), server(), slow(), storage())
                .flatMap(List::stream)
                .toList();
    }

    private List<Check> activity() {
        return List.of(
                Check.of("blocking", Topic.ACTIVITY)
                        .by(BlockingTree.LONGEST_WAIT)
                        .from(2, WARNING)
                        .from(10, CRITICAL)
                        .why(
                                "Others queue behind its exclusive lock. If it is still waiting for that, an open transaction is the usual cause.")
                        .needs(MONITOR)
                        .measures(operations::blocking),
                Check.of("long_operation", Topic.ACTIVITY)
                        .by("seconds")
                        .from(60, WARNING)
                        .why("It takes CPU, cache and a ticket from other work for as long as it runs.")
                        .needs(MONITOR)
                        .measures(operations::running),
                Check.of("operations", Topic.ACTIVITY)
                        .by("seconds")
                        .needs(MONITOR)
                        .measures(operations::running));
    }

    private List<Check> server() {
        return List.of(
                Check.of("connections")
                        .by("used_percent")
                        .from(80, WARNING)
                        .from(95, CRITICAL)
                        .why("At the limit, new clients are turned away.")
                        .fix("Lower the applications' maxPoolSize, or raise maxIncomingConnections.")
                        .needs(MONITOR)
                        .measures(reports::connections),
                // These are the points at which WiredTiger makes the applications' own threads evict.
                Check.of("cache_full")
                        .by("used_percent")
                        .from(95, WARNING)
                        .why("Operations stop to evict pages before they can go on.")
                        .fix("Give the server more memory, or index the queries that scan whole collections.")
                        .needs(MONITOR + ", on a mongod with WiredTiger")
                        .measures(() -> reports.cache("bytes currently in the cache")),
                Check.of("cache_dirty")
                        .by("used_percent")
                        .from(20, WARNING)
                        .why("Writes come faster than the disk takes them, so operations stop to flush pages.")
                        .fix("Slow down bulk writes, end long transactions, or use a faster disk.")
                        .needs(MONITOR + ", on a mongod with WiredTiger")
                        .measures(() -> reports.cache("tracked dirty bytes in the cache")),
                Check.of("member_down")
                        .always(CRITICAL)
                        .why(
                                "The set has fewer copies than it should. Without a majority it has no primary, and takes no writes.")
                        .fix("Check that member's process, log and network. rs.status() gives its address.")
                        .needs(MONITOR + ", on a member of the set")
                        .measures(() -> reports.members(false)),
                Check.of("replication_lag")
                        .by("seconds_behind")
                        .from(60, WARNING)
                        .from(600, CRITICAL)
                        .why("The secondary serves old data, and may hold up writes that wait for a majority.")
                        .fix("Look at that member's load, disk and network.")
                        .needs(MONITOR + ", on a member of the set")
                        .measures(() -> reports.members(true)));
    }

    private List<Check> slow() {
        return List.of(
                Check.of("slow_operation", Topic.SLOW)
                        .by("mean_ms")
                        .from(1_000, WARNING)
                        .why("The profiler's latest entries of this shape are slow on average.")
                        .fix("Give it to a query tool with explain, for its plan.")
                        .needs(PROFILER)
                        .seesAllIf(operations::isProfiling)
                        .measures(operations::profiled),
                Check.of("by_total_time", Topic.SLOW)
                        .by("total_ms")
                        .needs(PROFILER)
                        .seesAllIf(operations::isProfiling)
                        .measures(operations::profiled));
    }

    private List<Check> storage() {
        return List.of(
                DuplicateIndexes.entry().needs(MONITOR).measures(() -> DuplicateIndexes.among(collections.shapes())),
                Check.of("unused_index", Topic.INDEXES)
                        .by("documents")
                        .from(10_000, NOTICE)
                        .why(
                                "No read has used it since this member started, and writes pay for it. Another member may use it.")
                        .needs(MONITOR)
                        .measures(collections::unusedIndexes),
                Check.of("largest_collections", Topic.SPACE)
                        .by("bytes")
                        .needs(
                                "the role read, and at most 200 collections: past that, those with the most documents are sized")
                        .seesAllIf(collections::sizedAll)
                        .measures(collections::sizes));
    }
}
