package dev.sluice.adapter.document.search;

import static dev.sluice.application.port.out.Check.Severity.CRITICAL;
import static dev.sluice.application.port.out.Check.Severity.WARNING;

import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The health checks of a cluster. A task's description holds its query, and is never asked for. */
final class SearchChecks {
    private static final String CLUSTER = "the cluster privilege monitor";
    private static final String INDICES = "the privilege monitor, on the cluster and the indices";
    /** Asking why costs the master a round of allocation for each. */
    private static final int MOST_EXPLAINED = 3;

    private final SearchClient http;
    private final Deadline deadline;
    private final Predicate<String> isOpen;
    private final Map<String, Value> asked = new HashMap<>();

    /** @param isOpen by the name of an index, which may back a data stream */
    SearchChecks(SearchClient http, Deadline deadline, Predicate<String> isOpen) {
        this.http = http;
        this.deadline = deadline;
        this.isOpen = isOpen;
    }

    List<Check> all() {
        return List.of(
                Check.of("cluster_red")
                        .always(CRITICAL)
                        .why("Some primary shard is on no node, so searches miss its documents and writes to it fail.")
                        .fix("Bring the lost node back, lift what keeps the shard from a node, or restore a snapshot.")
                        .needs(CLUSTER)
                        .measures(this::stateIfRed),
                Check.of("unassigned_shards")
                        .by("primaries")
                        .from(0, WARNING)
                        .from(1, CRITICAL)
                        .why(
                                "Without a primary, data is missing. Without a replica, the loss of one node would lose it.")
                        .fix("Lift the rule under refused_by. For same_shard, add a node or lower number_of_replicas.")
                        .needs(INDICES)
                        .measures(this::unassigned),
                Check.of("disk")
                        .by("watermarks_passed")
                        .from(1, WARNING)
                        .from(3, CRITICAL)
                        .why(
                                "Past the first watermark a node takes no new shard, and past the third its indices take no writes.")
                        .fix("Delete old indices, or add disk or nodes. The topic space shows the largest.")
                        .needs(CLUSTER)
                        .measures(this::disks),
                Check.of("long_task", Topic.ACTIVITY)
                        .by("seconds")
                        .from(300, WARNING)
                        .why("It holds threads and memory for as long as it runs.")
                        .fix("It cannot be cancelled. Find the client that sent it.")
                        .needs(CLUSTER)
                        .measures(() -> tasks("indices:data/")),
                Check.of("tasks", Topic.ACTIVITY).by("seconds").needs(CLUSTER).measures(() -> tasks("")),
                Check.of("slow_index", Topic.SLOW)
                        .by("mean_ms")
                        .from(1_000, WARNING)
                        .why("Searches of its shards are slow on average.")
                        .fix("Turn on the index's search slow log, to see which they are.")
                        .needs(INDICES)
                        .measures(this::searchTimes),
                Check.of("slowest_indices", Topic.SLOW)
                        .by("mean_ms")
                        .needs(INDICES)
                        .measures(this::searchTimes),
                Check.of("largest_indices", Topic.SPACE)
                        .by("bytes")
                        .needs(INDICES)
                        .measures(this::sizes));
    }

    /** Yellow is left to the unassigned shards, which say why. */
    private List<Value.Obj> stateIfRed() {
        Value health = ask("/_cluster/health");
        return "red".equals(Trees.text(health, "status"))
                ? List.of(new Fields()
                        .put("nodes", Trees.at(health, "number_of_nodes"))
                        .put("unassigned_shards", Trees.at(health, "unassigned_shards"))
                        .build())
                : List.of();
    }

    private List<Value.Obj> unassigned() {
        if (Trees.number(ask("/_cluster/health"), "unassigned_shards") == 0) {
            return List.of();
        }
        Map<String, List<Value>> byIndex =
                Trees.items(ask("/_cat/shards?format=json&h=index,shard,prirep,state,unassigned.reason")).stream()
                        .filter(shard -> "UNASSIGNED".equals(Trees.text(shard, "state")))
                        .sorted(Comparator.comparing(shard -> !isPrimary(shard)))
                        .collect(Collectors.groupingBy(
                                shard -> Objects.requireNonNull(Trees.text(shard, "index")),
                                LinkedHashMap::new,
                                Collectors.toList()));
        List<Value.Obj> rows = new ArrayList<>();
        byIndex.forEach((index, shards) -> {
            if (isOpen.test(index)) {
                long primaries = shards.stream().filter(SearchChecks::isPrimary).count();
                Fields row = new Fields()
                        .put("index", index)
                        .put("primaries", primaries)
                        .put("replicas", shards.size() - primaries)
                        .put("since", Trees.at(shards.getFirst(), "unassigned.reason"));
                rows.add((rows.size() < MOST_EXPLAINED ? explained(row, shards.getFirst()) : row).build());
            }
        });
        return rows;
    }

    /** The server's sentences name nodes and addresses, so only the names of its rules are given. */
    private Fields explained(Fields row, Value shard) {
        Value question = new Fields()
                .put("index", Trees.at(shard, "index"))
                .put("shard", (long) Trees.number(shard, "shard"))
                .put("primary", isPrimary(shard))
                .build();
        String path =
                "/_cluster/allocation/explain?filter_path=can_allocate,node_allocation_decisions.deciders.decider";
        Value answer = http.send(
                new SearchClient.Call("POST", path, question),
                deadline,
                reply -> Objects.requireNonNullElse(reply.tree(), Trees.EMPTY));
        return row.put("can_allocate", Trees.at(answer, "can_allocate"))
                .putUnlessEmpty(
                        "refused_by",
                        Trees.items(answer, "node_allocation_decisions").stream()
                                .flatMap(node -> Trees.items(node, "deciders").stream())
                                .flatMap(decider -> Stream.ofNullable(Trees.text(decider, "decider")))
                                .distinct()
                                .toList());
    }

    private static boolean isPrimary(Value shard) {
        return "p".equals(Trees.text(shard, "prirep"));
    }

    /** A node's name is mostly its host's, so it goes by its id. */
    private List<Value.Obj> disks() {
        DiskWatermarks watermarks = new DiskWatermarks(ask(DiskWatermarks.PATH));
        return Trees.fields(ask("/_nodes/stats/fs?filter_path=nodes.*.fs.total"), "nodes").stream()
                .map(node -> {
                    long total = (long) Trees.number(node.value(), "fs", "total", "total_in_bytes");
                    long free = (long) Trees.number(node.value(), "fs", "total", "available_in_bytes");
                    Value.Obj use = Trees.with(Check.share(total - free, total), "node", Value.of(node.name()));
                    return Trees.with(use, "watermarks_passed", Value.of(watermarks.passed(total, free)));
                })
                .toList();
    }

    /** A task whose action ends in {@code [c]} is the cluster's own, and runs for ever. */
    private List<Value.Obj> tasks(String kind) {
        return Trees.items(ask("/_tasks?group_by=none"), "tasks").stream()
                .filter(task -> Trees.at(task, "parent_task_id") == null)
                .filter(task -> {
                    String action = Objects.requireNonNullElse(Trees.text(task, "action"), "");
                    return action.startsWith(kind) && !action.endsWith("[c]") && !action.startsWith("cluster:monitor/");
                })
                .map(task -> {
                    String id = Trees.text(task, "node") + ":" + Trees.text(task, "id");
                    return new Fields()
                            .put("task", id)
                            .put("action", Trees.at(task, "action"))
                            .put("seconds", (long) (Trees.number(task, "running_time_in_nanos") / 1e9))
                            .put(
                                    Check.FIX,
                                    "true".equals(Trees.text(task, "cancellable"))
                                            ? "POST /_tasks/" + id + "/_cancel"
                                            : null)
                            .build();
                })
                .toList();
    }

    private List<Value.Obj> searchTimes() {
        return ofOpenIndices(
                        "/_stats/search?filter_path=indices.*.total.search.query_total,indices.*.total.search.*_time_in_millis")
                .filter(index -> Trees.number(index.value(), "total", "search", "query_total") > 0)
                .map(index -> {
                    Value search = Trees.at(index.value(), "total", "search");
                    long queries = (long) Trees.number(search, "query_total");
                    long millis = (long) (Trees.number(search, "query_time_in_millis")
                            + Trees.number(search, "fetch_time_in_millis"));
                    return new Fields()
                            .put("index", index.name())
                            .put("shard_searches", queries)
                            .put("total_ms", millis)
                            .put("mean_ms", millis / queries)
                            .build();
                })
                .toList();
    }

    private List<Value.Obj> sizes() {
        return ofOpenIndices(
                        "/_stats/docs,store?filter_path=indices.*.primaries.docs,indices.*.total.store.size_in_bytes")
                .map(index -> new Fields()
                        .put("index", index.name())
                        .put("documents", Trees.at(index.value(), "primaries", "docs", "count"))
                        .put("deleted_documents", Trees.at(index.value(), "primaries", "docs", "deleted"))
                        .put("bytes", Trees.at(index.value(), "total", "store", "size_in_bytes"))
                        .build())
                .toList();
    }

    private Stream<Value.Field> ofOpenIndices(String path) {
        return Trees.fields(ask(path), "indices").stream().filter(index -> isOpen.test(index.name()));
    }

    private Value ask(String path) {
        return asked.computeIfAbsent(path, _ -> http.fetch(SearchClient.Call.get(path), deadline));
    }
}
