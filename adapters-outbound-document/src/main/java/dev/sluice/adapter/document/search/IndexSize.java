package dev.sluice.adapter.document.search;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.Map;

/** What an index's primary shards hold. */
record IndexSize(long rows, long bytes) {
    /** By index. Empty where the account may not monitor. The count is Lucene's, so it includes nested objects. */
    static Map<String, IndexSize> of(SearchClient http, String target, Deadline deadline) {
        String path = HttpRoutes.path(
                target,
                "/_stats/docs,store"
                        + "?filter_path=indices.*.primaries.docs.count,indices.*.primaries.store.size_in_bytes");
        Map<String, IndexSize> sizes = new HashMap<>();
        for (Value.Field index :
                Trees.fields(http.fetchIfAllowed(path, deadline).orElse(null), "indices")) {
            String rows = Trees.text(index.value(), "primaries", "docs", "count");
            String bytes = Trees.text(index.value(), "primaries", "store", "size_in_bytes");
            if (rows != null && bytes != null) {
                sizes.put(index.name(), new IndexSize(Long.parseLong(rows), Long.parseLong(bytes)));
            }
        }
        return sizes;
    }
}
