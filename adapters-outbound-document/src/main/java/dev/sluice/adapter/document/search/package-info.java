/** The Elasticsearch and OpenSearch store. */
@NullMarked
package dev.sluice.adapter.document.search;

import org.jspecify.annotations.NullMarked;
