package dev.sluice.application.port.out;

import java.util.List;
import java.util.Optional;

/** The replies of earlier calls, as one call may use them. */
public interface KeptReplies {
    /** A reply that is given out here is one that the call's read must confirm. */
    Optional<CatalogReply> recall(String query, List<String> params);

    void keep(CatalogReply fresh);
}
