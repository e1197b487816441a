package dev.sluice.adapter.redis.link;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.redis.Bytes;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which master holds which keys. A single server holds them all. */
record Layout(boolean cluster, List<Slots> slots, long foundNanos) {
    record Slots(long first, long last, Address master) {}

    static Layout single(Address server) {
        return new Layout(false, List.of(new Slots(0, Long.MAX_VALUE, server)), System.nanoTime());
    }

    /** Reads what one node said to CLUSTER SLOTS. */
    static Layout ofCluster(Address asked, Reply reply) {
        List<Slots> slots = new ArrayList<>();
        for (Reply range : reply.items()) {
            List<Reply> master = range.items().get(2).items();
            Address address =
                    asked.peer(master.get(0).text(), (int) master.get(1).number());
            slots.add(new Slots(
                    range.items().get(0).number(), range.items().get(1).number(), address));
        }
        if (slots.isEmpty()) {
            throw Code.UNAVAILABLE.refusal("The Redis cluster has no slots assigned, so it holds no keys yet.");
        }
        slots.sort(Comparator.comparingLong(Slots::first));
        return new Layout(true, slots, System.nanoTime());
    }

    /** For no key, or a slot that nobody serves, any master will do: it answers, or says that the cluster is down. */
    Address masterOf(@Nullable Bytes key) {
        if (cluster && key != null) {
            int slot = SlotHash.getSlot(key.array());
            for (Slots range : slots) {
                if (slot >= range.first() && slot <= range.last()) {
                    return range.master();
                }
            }
        }
        return slots.getFirst().master();
    }

    List<Address> masters() {
        return slots.stream().map(Slots::master).distinct().toList();
    }
}
