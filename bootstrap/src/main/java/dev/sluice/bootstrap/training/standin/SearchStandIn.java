package dev.sluice.bootstrap.training.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Locale;

/** Elasticsearch, over HTTP/1.1, with one index. */
final class SearchStandIn {
    private static final String LENGTH = "content-length:";

    private static final String HIT = """
            {"_index":"sample","_id":"1","_score":1.0,"sort":[1],"_source":{"name":"trained","password":"b","total":1.5}}""";

    private static final String HITS = """
            {"timed_out":false,"_shards":{"total":1,"successful":1},
             "hits":{"total":{"value":3,"relation":"eq"},"hits":[%1$s,%1$s,%1$s]}}""".formatted(HIT);

    private static final String INDEX = """
            {"sample":{"aliases":{},"settings":{"index":{"creation_date":"1"}},"mappings":{"properties":{
              "name":{"type":"text","fields":{"keyword":{"type":"keyword"}}},"password":{"type":"keyword"},"total":{"type":"float"}}}}}""";

    /** The root, the cluster's health and an index's statistics have no key in common, so one reply serves for all. */
    private static final String STATUS = """
            {"version":{"number":"8.0.0"},"status":"green","number_of_nodes":1,
             "indices":{"sample":{"primaries":{"docs":{"count":3},"store":{"size_in_bytes":300}}}}}""";

    private SearchStandIn() {}

    static void serve(Peer peer) throws IOException {
        peer.startTls();
        while (true) {
            String request = peer.readLine();
            int length = 0;
            for (String header = peer.readLine(); !header.isEmpty(); header = peer.readLine()) {
                if (header.toLowerCase(Locale.ROOT).startsWith(LENGTH)) {
                    length = Integer.parseInt(header.substring(LENGTH.length()).strip());
                }
            }
            peer.read(length);
            String body = request.contains("/_search") ? HITS : request.contains(".aliases") ? INDEX : STATUS;
            String head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n" + LENGTH + " " + body.length();
            peer.write((head + "\r\n\r\n" + body).getBytes(UTF_8));
        }
    }
}
