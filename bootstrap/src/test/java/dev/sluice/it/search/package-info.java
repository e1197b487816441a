/** Elasticsearch and OpenSearch, through the built command. */
@NullMarked
package dev.sluice.it.search;

import org.jspecify.annotations.NullMarked;
