/** The Elasticsearch and OpenSearch guard. */
@NullMarked
package dev.sluice.domain.document.search;

import org.jspecify.annotations.NullMarked;
